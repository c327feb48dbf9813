"""Installed as `sitecustomize` under Wine 8, which gives a caller its own CPU time for a child's.

It does tell a thread's time rightly.
"""

import psutil


def cpu_times(process):
    threads = process.threads()
    return sum(each.user_time for each in threads), sum(each.system_time for each in threads)


psutil._psplatform.Process.cpu_times = cpu_times
