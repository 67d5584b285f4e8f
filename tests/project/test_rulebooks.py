"""Every rule is in its system's rulebook, and each one that the engine must carry out has a test."""

import ast
import csv
from functools import cache
from pathlib import Path

import pytest

from otryad.engine.registry import load_system, rulebook_ids
from tests.support import CASES


@cache
def marks():
    sources = (path.read_text(encoding="utf-8") for path in Path(__file__).parent.parent.rglob("test_*.py"))
    trees = (ast.parse(source) for source in sources if "mark.rule" in source)
    calls = (node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Call))
    return [
        [ast.literal_eval(arg) for arg in call.args] for call in calls if ast.unparse(call.func) == "pytest.mark.rule"
    ]


def marked_rules(system):
    return {rule for marked, *rules in marks() if marked == system for rule in rules}


@pytest.mark.parametrize("system", rulebook_ids())
def test_the_rulebook_has_exactly_the_authors_rules_beside_our_additions(system):
    with (CASES / "rules" / f"{system}.tsv").open(encoding="utf-8") as file:
        listed = {row["id"]: row["kind"] for row in csv.DictReader(file, delimiter="\t")}
    rules = load_system(system).glossary.rules
    assert {key: rule.kind for key, rule in rules.items() if rule.origin == "rulebook"} == listed


@pytest.mark.parametrize("system", rulebook_ids())
def test_every_computed_or_choice_rule_has_a_test(system):
    rules, marked = load_system(system).glossary.rules, marked_rules(system)
    assert {key for key, rule in rules.items() if rule.kind != "narrated"} - marked == set()
    assert marked - set(rules) == set()
