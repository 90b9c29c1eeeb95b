import json
import time

from hotctx.facts import fact, records

DAY = 24 * 3600
FACT = "Invoices are numbered by the Pelican ledger service"
TABS, NO_TABS = "Always use tabs for indentation", "Never use tabs for indentation"
TASK, OTHER_TASK = "Add retries to the webhook sender", "Translate the checkout page into Dutch"


def texts(machine, *command, **options):
    return [each["text"] for each in machine.json(*(command or ["facts"]), **options)]


def made(text, kind="project", days=0, **fields):
    """A global fact of some age."""
    then = time.time() - days * DAY
    return {**fact.new(text, kind, None, "remember"), "created": then, **fields}


def load(machine, facts, *options):
    """Through an export, which keeps ages and counts."""
    path = machine.folder / "facts.jsonl"
    path.write_text("".join(json.dumps(records.exported(each)) + "\n" for each in facts))
    return machine.run("ingest", path, *options)


def reads(machine):
    from prometheus_client.parser import text_string_to_metric_families

    samples = [
        each for family in text_string_to_metric_families(machine.run("metrics").stdout) for each in family.samples
    ]
    return {each.labels["result"]: each.value for each in samples if each.name == "hotctx_hot_cache_read_total"}


def sync(*machines):
    for machine in machines:
        machine.run("sync")
