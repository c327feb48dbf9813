// Formgrader waits for MathJax, from the network, to set up its keys and to go to the next box.
window.MathJax ??= {Hub: {Startup: {signal: {Interest: then => setTimeout(then, 0, "End")}}}};

(() => {
  const act = (action, data) => $.post({
    url: `${base_url}/api/submitted_notebook/${submission_id}/${action}`,
    headers: {"X-CSRFToken": getCookie("_xsrf")},
    data,
  }).then(() => location.reload(), reply => alert(reply.responseJSON?.problem ?? "That was not saved."));

  const bar = $("#cardclass-bar");
  const label = () => bar.find(".flag").text(bar.hasClass("needs-look") ? "Mark as seen" : "Flag for review");
  label();
  bar.find(".flag").on("click", () => bar.hasClass("needs-look") ? act("seen") : formgrader.flag());
  bar.find(".restore").on("click", () => act("restore"));
  $(document).ajaxSuccess((event, reply, request) => {
    if (request.url.endsWith("/flag")) {
      bar.toggleClass("needs-look", JSON.parse(reply.responseText).flagged);
      label();
    }
  });

  const boxOf = guide => $(document.getElementById(guide.dataset.question));
  const guides = $(".cardclass-guide").toArray();
  bar.find(".to-question").on("click", () => boxOf(guides[0]).focus());
  for (const guide of guides) {
    boxOf(guide).parents(".nbgrader_cell").append(guide);
    $(guide).find("button").on("click", () => {
      const points = prompt("What is this question worth, for the whole class?");
      if (points) act("points", {question: guide.dataset.question, points});
    });
  }

  // A number box drops a comma, which makes 45 of 4,5.
  $(document).on("beforeinput", "input[type=number]", event => {
    const text = event.originalEvent.data;
    if (text?.includes(",")) {
      event.preventDefault();
      document.execCommand("insertText", false, text.replace(",", "."));
    }
  });

  // Formgrader would save the nearest mark that fits, such as full marks for a slip of the finger.
  const saveGrade = GradeUI.prototype.save;
  GradeUI.prototype.save = function () {
    const box = this.$score[0], most = this.model.get("max_score");
    const isNew = Number(box.value) !== Number(this.model.get("manual_score"));
    if (!box.validity.badInput && !(isNew && (box.value < 0 || box.value > most))) return saveGrade.call(this);
    $(document).off("finished_saving");  // Stay on this submission.
    this.render();
    alert(most ? `Not saved. Give a mark from 0 to ${most}.` : "Not saved. This is worth 0 until you set its points.");
  };

  // The feedback sets no mathematics.
  const renderComment = CommentUI.prototype.render;
  CommentUI.prototype.render = function () {
    this.$comment.attr("placeholder", (_, text) => text?.replace(" and MathJax", ""));
    renderComment.call(this);
  };
})();
