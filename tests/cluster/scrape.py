"""Has Prometheus scrape the *.prom files here, and prints what the dashboard's queries give."""

import json
import socket
import subprocess
import time
import urllib.parse
import urllib.request
from contextlib import ExitStack
from pathlib import Path
from typing import Any

MONITORING = Path(__file__).resolve().parents[2] / "packaging/monitoring"
OPENER = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def free_addresses() -> list[str]:
    with socket.socket() as first, socket.socket() as second:
        for probe in first, second:
            probe.bind(("127.0.0.1", 0))
        return [f"127.0.0.1:{probe.getsockname()[1]}" for probe in (first, second)]


def ask(address: str, what: str, **parameters: str) -> Any:
    url = f"http://{address}/api/v1/{what}?{urllib.parse.urlencode(parameters)}"
    with OPENER.open(url, timeout=30) as answer:
        return json.load(answer)["data"]


def values(address: str, query: str) -> list[float]:
    return [float(row["value"][1]) for row in ask(address, "query", query=query)["result"]]


def await_first_scrape(address: str) -> None:
    deadline = time.monotonic() + 60
    while time.monotonic() < deadline:
        try:
            if values(address, "node_textfile_scrape_error") == [0]:
                return
        except OSError:
            pass
        time.sleep(0.2)
    raise SystemExit("Prometheus has scraped nothing")


def main() -> None:
    for file in Path().glob("*.prom"):
        subprocess.run(["promtool", "check", "metrics"], input=file.read_bytes(), check=True)
    exporter, server = free_addresses()
    settings = {
        "global": {"scrape_interval": "1s"},
        "rule_files": [str(MONITORING / "alerts.yml")],
        "scrape_configs": [{"job_name": "node", "static_configs": [{"targets": [exporter]}]}],
    }
    Path("prometheus.yml").write_text(json.dumps(settings))
    with ExitStack() as servers:
        for command in (
            "prometheus-node-exporter --collector.disable-defaults --collector.textfile "
            f"--collector.textfile.directory=. --web.listen-address={exporter}",
            "prometheus --config.file=prometheus.yml --storage.tsdb.path=data "
            f"--web.listen-address={server}",
        ):
            servers.callback(servers.enter_context(subprocess.Popen(command.split())).kill)
        await_first_scrape(server)
        answers: dict[str, Any] = {
            "alerts": [rule["name"] for rule in ask(server, "rules")["groups"][0]["rules"]]
        }
        for panel in json.loads((MONITORING / "dashboard.json").read_text())["panels"]:
            query = panel["targets"][0]["expr"].replace("$__rate_interval", "1m")
            answers[panel["title"]] = values(server, query)
    print(json.dumps(answers))


main()
