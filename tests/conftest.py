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
    "comparing/test_command",
    *("assignments/test_lessons", "assignments/test_sample_runs", "test_wrong_answer_is_named"),
    *("grading/", "releases/", "packaging/", "reports/test_demo", "lms/test_round_trip"),
    *("sandbox/test_real_class", "sandbox/test_runaways", "test_own_assignment"),
    *("meaning/test_grading", "meaning/test_other", "meaning/test_in_a_kernel", "platforms/"),
    "test_the_feedback_has_them",
)


def pytest_collection_modifyitems(items):
    for item in items:
        if not item.get_closest_marker("browser") and not any(part in item.nodeid for part in SLOW):
            item.add_marker("quick")
