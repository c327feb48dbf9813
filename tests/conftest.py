from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


#: Where the time goes, mostly to kernels and to nbgrader. `-m quick` leaves these out.
SLOW = (
    *("assignments/test_lessons", "assignments/test_sample_runs", "test_wrong_answer_is_named"),
    *("test_blackjoker_marks", "test_blackjoker_shuffle", "test_green_is_right"),
    *("grading/", "releases/", "packaging/", "platforms/", "meaning/", "test_own_assignment"),
    *("reports/test_demo", "lms/test_round_trip", "lms/test_gradescope", "similarity/test_command"),
    *("sandbox/test_real_class", "sandbox/test_runaways", "core/test_commands", "in_a_kernel"),
    *("test_random_edits", "test_random_clicks", "test_clicks_and_swaps"),
    "test_the_feedback_has_them",
)


def pytest_collection_modifyitems(items):
    for item in items:
        if not item.get_closest_marker("browser") and not any(part in item.nodeid for part in SLOW):
            item.add_marker("quick")
