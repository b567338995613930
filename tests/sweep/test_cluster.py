import json
import os
import signal
import subprocess
import time

import pytest

# It must outlast several writes of the manifest, which come once a second.
LONG = ("--vary", "seed=1..24", "--set", "count=20000", "--frames", "1..6000")


def wait_for(condition):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def start_cluster(project):
    """The scheduler's address, and two workers with no nanny to restart them. They work in another folder."""
    folder = project.folder / "site"
    common = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0",
              "--scheduler-file", folder / "scheduler.json")

    def start(program, log, *words):
        with open(folder / log, "w") as file:
            return project.start("-m", f"distributed.cli.dask_{program}", *common, *words, cwd=folder,
                                 stdout=subprocess.DEVNULL, stderr=file)

    start("scheduler", "scheduler.log", "--port", 0)
    workers = [start("worker", f"{name}.log", "--no-nanny", "--nthreads", 1, "--local-directory", name)
               for name in "ab"]
    wait_for(lambda: all("Registered to" in (folder / f"{name}.log").read_text() for name in "ab"))
    return json.loads((folder / "scheduler.json").read_text())["address"], workers


def test_every_run_is_completed_when_a_worker_is_killed_midway(project):
    address, workers = start_cluster(project)
    process = project.start("-m", "scree.sweep", "graph.yaml", *LONG, "-o", "out/{seed}.ply",
                            "--scheduler", address)
    wait_for(lambda: len(project.runs()) >= 4 or process.poll() is not None)
    workers[0].kill()
    assert len(list(project.folder.glob("out/*.ply"))) < 24
    out, errors = process.communicate(timeout=500)
    assert process.returncode == 0 and "24 done" in out, errors

    project.sweep(*LONG, "-o", "local/{seed}.ply")
    for seed in range(1, 25):
        name = f"{seed}.ply"
        assert (project.folder / "out" / name).read_bytes() == (project.folder / "local" / name).read_bytes()
    assert ([run["outputs"] for run in project.runs()]
            == [run["outputs"] for run in project.runs("local/manifest.json")]
            == [{"product": 20000 * seed, "name": "plain"} for seed in range(1, 25)])


def test_losing_the_scheduler_is_an_error_and_not_a_wait(project):
    address, _ = start_cluster(project)
    project.environment["DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT"] = "10s"
    process = project.start("-m", "scree.sweep", "graph.yaml", *LONG, "-o", "out/{seed}.ply",
                            "--scheduler", address)
    wait_for(lambda: len(project.runs()) >= 2 or process.poll() is not None)
    project.started[0].kill()
    errors = process.communicate(timeout=120)[1]
    assert process.returncode == 1 and "the scheduler has gone" in errors, errors
    assert project.runs() and not any(run["error"] for run in project.runs())


def test_a_run_that_kills_its_workers_fails_alone(project):
    with open(project.folder / "site/sitecustomize.py", "a") as file:
        file.write("""
import os
import threading

def crash(event, arguments):
    if event == "open" and str(arguments[0]).endswith("bad.csv"):
        if threading.current_thread() is not threading.main_thread():
            os._exit(1)

sys.addaudithook(crash)
""")
    for name in ("a", "bad", "c"):
        (project.folder / f"{name}.csv").write_text("x,y,z\n1,2,3\n")
    project.environment["DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES"] = "0"
    project.sweep("--vary", "extra=a.csv,bad.csv,c.csv", "-o", "out/{extra}.ply", "--workers", 1, status=1)
    assert ["KilledWorker" in (run["error"] or "") for run in project.runs()] == [False, True, False]


@pytest.mark.parametrize("blow, status", [(signal.SIGINT, 130), (signal.SIGKILL, -signal.SIGKILL)])
def test_a_sweep_that_is_stopped_keeps_its_finished_runs(project, blow, status):
    words = (*LONG, "-o", "out/{seed}.ply")
    process = project.start("-m", "scree.sweep", "graph.yaml", *words, start_new_session=True,
                            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    wait_for(lambda: len(project.runs()) >= 4 or process.poll() is not None)
    os.killpg(process.pid, blow)  # Its workers too, as a terminal would.
    errors = process.communicate(timeout=500)[1]
    assert process.returncode == status and "Traceback" not in errors, errors
    finished = len(project.runs())
    assert 4 <= finished < 24
    assert f"{24 - finished} done, {finished} done before, 0 failed" in project.sweep(*words)
