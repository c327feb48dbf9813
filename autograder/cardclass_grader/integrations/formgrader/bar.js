// Formgrader waits for MathJax, from the network, to set up its keys and to go to the next box.
window.MathJax ??= {Hub: {Startup: {signal: {Interest: then => setTimeout(then, 0, "End")}}}};

(() => {
  const act = (action, data) => formgrader.save(() => $.post({
    url: `${base_url}/api/submitted_notebook/${submission_id}/${action}`,
    headers: {"X-CSRFToken": getCookie("_xsrf")},
    data,
  }).then(() => location.reload(), reply => alert(reply.responseJSON?.problem ?? "That was not saved.")));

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

  // Formgrader says nothing when a save fails. Both map a mark or a comment to its latest request.
  const saving = new Map(), failed = new Map();
  const causeOf = ({status}) =>
    !status ? "The server does not answer. Check that it is running."
    // A hub answers with its login page.
    : [200, 401, 403].includes(status) ? "You are logged out. Log in again in another tab."
    : `The server reports error ${status}. The gradebook may be locked.`;
  const sync = Backbone.sync;
  Backbone.sync = (method, model, options) => {
    if (method === "read") return sync(method, model, options);
    const request = sync(method, model, Object.assign(options, {timeout: 30_000}));
    saving.set(model, request);
    return request.always(() => {
      if (saving.get(model) !== request) return;
      saving.delete(model);
      if (request.state() === "rejected") failed.set(model, request); else failed.delete(model);
      const box = model.get("name") + (model instanceof Grade ? "" : "-comment");
      $(document.getElementById(box)).toggleClass("unsaved", failed.has(model));
      const [first] = failed.values();
      $("#cardclass-unsaved").prop("hidden", !first).find("span")
        .text(first ? `Not saved. ${causeOf(first)} What you typed stays on this page.` : "");
    });
  };

  // Formgrader calls this to leave the page, and would leave once any one box is saved.
  let refusals = 0;
  FormGrader.prototype.save = async leave => {
    const before = refusals;
    const box = $(document.activeElement).filter(".score, .extra-credit, .comment");
    box.blur().trigger("change");
    for (const model of failed.keys()) if (!saving.has(model)) model.save();
    while (saving.size) await Promise.allSettled(saving.values());
    if (failed.size || refusals > before) box.focus(); else leave?.();
  };
  $("#cardclass-unsaved button").on("click", () => formgrader.save());
  $("li.previous a, li.next a").on("click", event => {
    if (!saving.size && !failed.size) return;
    event.preventDefault();
    formgrader.save(() => location.assign(event.currentTarget.href));
  });
  addEventListener("beforeunload", event => failed.size && event.preventDefault());

  // A number box turns with the mouse wheel, and drops what it cannot read: 1/2 becomes 12.
  $("input.score, input.extra-credit").attr({type: "text", inputmode: "decimal", autocomplete: "off"});

  // Formgrader would save the nearest mark that fits, such as full marks for a slip of the finger.
  const saveGrade = GradeUI.prototype.save;
  GradeUI.prototype.save = function () {
    const [mark, extra] = [this.$score, this.$extra_credit].map(
      box => box.val(box.val().normalize("NFKC").trim().replace(",", ".")).val());
    // A cohort may have other points than the gradebook, to which Formgrader would cut the mark.
    const most = bar.data("points")[this.model.get("name")] ?? this.model.get("max_score");
    this.model.set("max_score", most, {silent: true});
    const isPlain = text => /^(\d+\.?|\d*\.\d+)?$/.test(text);
    const fits = isPlain(mark) && (mark <= most || Number(mark) === Number(this.model.get("manual_score")));
    if (fits && isPlain(extra)) return saveGrade.call(this);
    refusals++;
    this.render();
    alert(fits ? "Not saved. Give extra credit as a plain number, such as 0.5."
      : most ? `Not saved. Give a mark from 0 to ${most}, as a plain number such as 0.5.`
      : "Not saved. This is worth 0 until you set its points.");
  };

  // The feedback sets no mathematics.
  const renderComment = CommentUI.prototype.render;
  CommentUI.prototype.render = function () {
    this.$comment.attr("placeholder", (_, text) => text?.replace(" and MathJax", ""));
    renderComment.call(this);
  };
})();
