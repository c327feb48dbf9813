"""How much a submission may use. A course changes these under [limits] in its settings."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Limits:
    #: Lines of the student's code for one call. A count, so that a busy machine changes no mark.
    steps: int = 200_000
    #: CPU time for one check, or for one statement while the code is loaded.
    check_seconds: float = 3
    #: CPU time for all of one submission.
    submission_seconds: float = 60
    #: How many edits the search for a faulty line may try. One that runs long counts as several.
    search_tries: int = 450
    memory_mb: int = 400
    #: What one call may print.
    output_kb: int = 100
    file_mb: int = 50
    zip_mb: int = 2_000
    zip_entries: int = 20_000
