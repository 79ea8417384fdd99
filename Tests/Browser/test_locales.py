"""Each file of Templates/locales translates exactly the phrases that the web code uses."""

import re
from collections import Counter
from pathlib import Path

import pytest

TEMPLATES = Path(__file__).parents[2] / "Templates"
CODE = "\n".join(file.read_text() for file in sorted(TEMPLATES.glob("web/*/*.js")))
USED = set(re.findall(r"\bt\('([^']+)'[,)]", CODE))

each_locale = pytest.mark.parametrize("locale", sorted(TEMPLATES.glob("locales/*.js")), ids=lambda file: file.stem)


def translations(locale):
    """Gives each English phrase with its translation."""
    return re.findall(r"^  '([^']+)':\s+'([^']+)',$", locale.read_text(), re.MULTILINE)


def holes(text):
    return set(re.findall(r"\{\w+\}", text))


def test_the_code_writes_every_phrase_as_a_literal():
    assert re.findall(r"(?<!function )\bt\((?!'[^']+'[,)]).*", CODE) == []


def test_every_language_that_is_offered_has_a_file():
    offered = set(re.findall(r"tag: '(\w+)'", (TEMPLATES / "web/shared/language.js").read_text()))
    assert offered == {"en"} | {file.stem for file in TEMPLATES.glob("locales/*.js")}


@each_locale
def test_a_locale_has_every_phrase_that_is_used(locale):
    assert USED - dict(translations(locale)).keys() == set()


@each_locale
def test_a_locale_has_no_other_phrase(locale):
    assert dict(translations(locale)).keys() - USED == set()


@each_locale
def test_a_locale_has_each_phrase_once_and_in_the_form_that_these_tests_read(locale):
    counts = Counter(english for english, _ in translations(locale))
    assert [english for english, count in counts.items() if count > 1] == []
    assert len(re.findall(r"^  \S", locale.read_text(), re.MULTILINE)) == len(counts)


@each_locale
def test_a_translation_has_the_holes_of_its_phrase(locale):
    assert [english for english, text in translations(locale) if holes(english) != holes(text)] == []
