"""cite-judge with the embedded model, on sentences of our own."""

import pytest
from support import run

HARBOUR = """The port of Bergen
The port of Bergen handled 41.3 million tonnes of cargo in 2021, an increase of 12% on the year \
before.
Its new terminal opened on 14 March 2019 and cost $250 million.
The terminal has seven cranes and a quay that is 1,200 metres long.
Most of the cargo is shipped to Rotterdam. A weekly ferry sails to Aberdeen.
The harbour does not freeze in winter, because the Gulf Stream keeps the water warm."""
BREAD = """Sourdough bread rises because wild yeast ferments the sugars in flour.
Bakers feed their starter every day and bake the loaf in a very hot oven."""


def pair(claim, text=HARBOUR, **more):
    return {"claim": claim, "source": {"text": text}} | more


@pytest.fixture(scope="module")
def judge(tmp_path_factory):
    cache = tmp_path_factory.mktemp("cache")

    def judged(records, *options, **how):
        return run("cite-judge", "--cache", cache, *options, stdin=records, **how).records

    return judged


@pytest.mark.parametrize(
    "claim",
    [
        "Bergen's port handled 41.3 million tonnes of cargo in 2021.",
        "The port of Bergen handled about 41 million tonnes of cargo in 2021.",
        "The new terminal opened on March 14, 2019 and cost 250 million dollars.",
        "The terminal has 7 cranes and a quay that is 1.2 km long.",
        "Climate: the Gulf Stream keeps the harbour from freezing in winter.",
        "Lee et al. (2022) found that most of the cargo is shipped to Rotterdam.",
    ],
)
def test_a_fair_restatement_is_supported(judge, claim):
    (out,) = judge([pair(claim)])
    assert (out["fact"]["score"], out["fact"]["verdict"]) == (1, "supported")
    assert out["fact"]["p"] >= 0.5 and out["relevance"]["score"] == 1
    assert out["judge"] == "local:MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
    assert len(out["fact"]["evidence"]) == 1 and out["fact"]["evidence"][0] in HARBOUR


@pytest.mark.parametrize(
    ("claim", "verdict", "reason"),
    [
        (
            "The port's cargo in 2021 was an increase of 21% on the year before.",
            "contradicted",
            "the source says 12%, the claim 21%",
        ),
        (
            "The new terminal opened on 14 March 2019 and cost $250 billion.",
            "contradicted",
            "the source says $250 million, the claim $250 billion",
        ),
        (
            "Most of the cargo is shipped to Aberdeen.",
            "contradicted",
            "the source says Rotterdam, the claim Aberdeen",
        ),
        (
            "The port handled 41.3 million tonnes of cargo in 2021, a decrease of 12%.",
            "contradicted",
            "the source says increase, the claim decrease",
        ),
        (
            "The harbour does freeze in winter.",
            "contradicted",
            "the source denies what the claim states",
        ),
        (
            "The terminal has seven cranes, which were built in Oslo.",
            "partial",
            "the source never mentions Oslo",
        ),
        (
            "Workers at the port went on strike over wages and pensions.",
            "absent",
            "no passage of the source states it",
        ),
    ],
)
def test_each_kind_of_failure_is_told_apart(judge, claim, verdict, reason):
    fact = judge([pair(claim, context="The port of Bergen")])[0]["fact"]
    assert (fact["score"], fact["verdict"], fact["reason"]) == (0, verdict, reason)
    assert fact["evidence"] and all(quote in HARBOUR for quote in fact["evidence"])


@pytest.mark.parametrize(
    ("sentence", "claimed", "stated", "reason"),
    [
        ("The effect was found with p {}.", "> 0.05", "< 0.05", "says < 0.05, the claim > 0.05"),
        ("Levels of {} rose in treated mice.", "IL-6", "IL-8", "“IL-6”"),
        ("Python {} added pattern matching.", "3.1", "3.10", "says 3.10, the claim 3.1"),
    ],
)
def test_the_reason_shows_the_whole_of_what_differs(judge, sentence, claimed, stated, reason):
    (out,) = judge([pair(sentence.format(claimed), sentence.format(stated))])
    assert out["fact"]["score"] == 0 and reason in out["fact"]["reason"]


def test_relevance_is_about_the_topic_and_not_about_support(judge):
    claim = "The port of Bergen plans to double its cargo by building a second terminal."
    same, other = judge([pair(claim), pair(claim, BREAD)])
    assert (same["relevance"]["score"], same["fact"]["score"]) == (1, 0)
    assert (other["relevance"]["score"], other["fact"]["verdict"]) == (0, "absent")
    assert "Bergen" in other["relevance"]["reason"]


def test_the_context_says_what_it_means(judge):
    text = "Norvik employs 200 people. Its rival Sundal employs 500 people."
    claim = "The company employs 500 people."
    contexts = ["Sundal was founded in 1990.", "Norvik was founded in 1990."]
    out = judge([pair(claim, text, context=context) for context in contexts])
    assert [r["fact"]["score"] for r in out] == [1, 0]


@pytest.mark.parametrize(
    "claim",
    [
        "Could the port be run on wind power?",
        "We propose a study of the port's effect on herring.",
        "Next step: evaluate shore power for the cruise ships.",
        "The following section compares three Nordic ports.",
    ],
)
def test_what_asserts_nothing_is_not_scored(judge, claim):
    fact = judge([pair(claim)])[0]["fact"]
    assert (fact["score"], fact["verdict"]) == (None, "not_a_claim")


def test_an_order_is_a_proposal_under_recommendations_and_advice_elsewhere(judge):
    claim, text = "Use the weekly ferry to Aberdeen.", "Use the weekly ferry to reach Aberdeen."
    out = judge([pair(claim, text, context=c) for c in ("5. Recommendations", "How to get there")])
    assert [r["fact"]["verdict"] for r in out] == ["not_a_claim", "supported"]


ROBOTS = """Norvik's revenue grew 19% to $96.77 billion. Norvik is based in Austin.
Its rival Sundal is based in Shenzhen and employs 8,400 people in 14 countries.
The company posted a net loss of $120 million. Sundal plans to open a factory in Monterrey."""


@pytest.mark.parametrize(
    ("claim", "more", "score"),
    [
        ("Norvik's revenue rose 19% to $96.8 billion.", {}, 1),
        ("Shenzhen", {"cell": {"row": "Sundal", "column": "Based in"}}, 1),
        ("Austin", {"cell": {"row": "Sundal", "column": "Based in"}}, 0),
        ("Shenzhen", {"cell": {"row": "Globex", "column": "Based in"}}, 0),
        ("Sundal: Employs 8,400 people in 14 countries.", {}, 1),
        ("Globex: Employs 8,400 people in 14 countries.", {}, 0),
        ("The company posted a net loss of $120 million.", {"context": "Globex"}, 0),
        ("Sundal opened a factory in Monterrey.", {}, 0),
        ("Match Group earned $9 billion in 2023.", {}, 0),
        ("Build costs rose sharply.", {}, 0),
        ("Here is the key fact: Norvik's revenue fell 30%.", {}, 0),
    ],
)
def test_who_a_claim_is_about_and_how_sure_it_is_both_count(judge, claim, more, score):
    assert judge([pair(claim, ROBOTS, **more)])[0]["fact"]["score"] == score


def test_a_count_of_something_else_is_not_a_contradiction(judge):
    claim = "Sundal employs 8,400 people, and the trial enrolled 1,204 adults."
    fact = judge([pair(claim, ROBOTS)])[0]["fact"]
    assert (fact["verdict"], fact["reason"]) == (
        "partial",
        "the source never mentions 1,204 adults",
    )


def test_text_without_words_is_not_judged(judge):
    out = judge([pair("The lake is deep.", "\u00a0\u200b"), pair("...")])
    assert [r["fact"]["verdict"] for r in out] == ["unreadable", "not_a_claim"]


@pytest.mark.parametrize("byline", ["Anna Mueller", "Editorial Staff"])
def test_a_byline_may_be_spelled_otherwise_or_name_no_one(judge, byline):
    source = {"text": HARBOUR, "authors": [byline]}
    assert "mismatch" not in judge([pair(BOTH, reference="Müller et al.") | {"source": source}])[0]


def test_the_byline_and_date_are_part_of_the_source(judge):
    source = {"text": HARBOUR, "authors": ["Nordic Ports Review"], "date": "2022-02-01"}
    claim = "In 2022 Nordic Ports Review wrote that most of the cargo is shipped to Rotterdam."
    out = judge([{"claim": claim, "source": source}, pair(claim)])
    assert [r["fact"]["score"] for r in out] == [1, 0]


def test_other_languages_need_no_option(judge):
    chinese = "卑尔根港在2021年处理了4130万吨货物。港口冬季不结冰。"
    german = "Der Hafen von Bergen friert im Winter nicht zu, weil das Wasser warm ist."
    out = judge(
        [
            pair("卑尔根港在2021年处理了4130万吨货物。", chinese),
            pair("卑尔根港在2021年处理了9130万吨货物。", chinese),
            pair("The harbour of Bergen does not freeze in winter.", german),
            pair("The price of bread rose sharply in the spring.", chinese),
        ]
    )
    assert [r["fact"]["score"] for r in out] == [1, 0, 1, None]
    assert all("mDeBERTa" in r["judge"] for r in out)
    assert out[3]["fact"]["reason"].startswith("the claim is in English and the source in Chinese")


HALVES = ["The terminal has seven cranes.", "A weekly ferry sails from the port to Aberdeen."]
BOTH = "The terminal has seven cranes, and a weekly ferry sails to Aberdeen."


def siblings(*sources):
    shared = {"claim": BOTH, "report_key": "k", "sentence": 1, "siblings": len(sources)}
    return [shared | {"source": s if isinstance(s, dict) else {"text": s}} for s in sources]


def test_two_sources_that_each_back_half_support_the_sentence_jointly(judge):
    out = judge(siblings(*HALVES), "--joint")
    assert [(r["fact"]["score"], r["joint"]["score"]) for r in out] == [(0, 1), (0, 1)]
    assert sorted(out[0]["joint"]["evidence"]) == sorted(HALVES)
    assert judge(out, "--joint") == out


def test_joint_is_null_without_every_sibling(judge):
    first, second = siblings(*HALVES)
    out = judge([first, {"type": "note"}, second], "--joint")
    assert [r.get("joint", "none") for r in out] == [None, "none", None]
    assert judge([out[0], out[2]], "--joint")[0]["joint"]["score"] == 1


@pytest.mark.parametrize(("state", "score"), [("bot_wall", None), ("not_found", 0)])
def test_the_other_half_may_be_behind_a_wall_but_not_behind_a_dead_link(judge, state, score):
    out = judge(siblings(HALVES[0], {"state": state, "text": ""}), "--joint")
    assert out[0]["joint"]["score"] == score


def test_what_is_missing_from_part_of_a_work_is_unreadable(judge):
    source = {"text": HARBOUR, "partial": "abstract"}
    claims = [
        "The port has a museum of sailing ships.",
        "Most of the cargo is shipped to Aberdeen.",
    ]
    out = judge([{"claim": claim, "source": source} for claim in claims])
    assert [r["fact"]["verdict"] for r in out] == ["unreadable", "contradicted"]


def test_another_author_title_or_year_is_a_finding_apart(judge):
    page = {"text": HALVES[0], "title": "Cranes of Bergen", "authors": ["Port Authority"]}
    references = [
        "Lee, A. (2011). Protein folding in deep sea bacteria. Marine Letters.",
        "Port Authority (2022). “Cranes of Bergen”",
    ]
    source = page | {"date": "2021-05-01"}
    wrong, right = judge(
        [{"claim": HALVES[0], "source": source, "reference": r} for r in references]
    )
    assert [(m["field"], m["report"], m["source"]) for m in wrong["mismatch"]] == [
        ("author", "Lee", "Port Authority"),
        ("title", "Protein folding in deep sea bacteria", "Cranes of Bergen"),
        ("year", "2011", "2021"),
    ]
    assert wrong["fact"]["score"] == 1 and "mismatch" not in right


def test_a_verdict_does_not_depend_on_its_neighbours_or_the_cache(judge, tmp_path):
    records = [pair(BOTH), pair(BOTH, BREAD), pair(HALVES[0])]
    together = judge(records)
    alone = [run("cite-judge", "--cache", tmp_path, stdin=[r]).records[0] for r in records]
    assert together == alone == judge(records)


def test_cached_answers_need_no_model_and_without_either_no_record_is_lost(judge, server, tmp_path):
    server.on("*", lambda _: None)
    nowhere = {"XDG_CACHE_HOME": tmp_path, "HF_ENDPOINT": server.url}
    known, unknown = pair(BOTH), pair("The port of Bergen has a lighthouse.")
    expected = judge([known])
    assert judge([known], env=nowhere) == expected
    out = judge([unknown, known], env=nowhere, status=3)
    assert [r["fact"]["verdict"] for r in out] == ["error", "supported"]
    assert judge(out)[0]["fact"]["score"] == 0


def test_a_finished_record_passes_through_unless_forced(judge):
    done = pair(BOTH, fact={"score": 0, "verdict": "absent"}, human={"fact": 0})
    assert judge([done, {"type": "report"}]) == [done, {"type": "report"}]
    assert judge([done], "--force")[0]["fact"]["score"] == 1


def test_another_judges_verdicts_are_kept_and_the_user_is_told(judge, tmp_path):
    (ours,) = judge([pair(BOTH)])
    records = [ours, *[ours | {"judge": "openai:m"}] * 2]
    result = run("cite-judge", "--cache", tmp_path, stdin=records)
    assert result.records == records
    assert result.stderr == (
        "cite-judge: -:2: verdicts of another judge or protocol, such as this one of openai:m,"
        " are kept; --force replaces them\n"
    )


def test_a_pair_with_no_text_keeps_its_joint_verdict_when_piped_again(judge):
    judged = judge(siblings({"text": HARBOUR}, {"state": "paywall"}), "--joint")
    assert judged[1]["joint"] and judge(judged) == judged


def test_a_cells_headers_count_towards_the_limit_on_a_claim(judge):
    (out,) = judge([pair("7", cell={"row": "Bergen " * 3000})], status=3)
    assert out["fact"]["reason"] == "the claim is longer than the limit of 16 KiB"


def test_bad_records_are_named_and_kept(tmp_path):
    records = [pair(7), pair(BOTH, ["text"]), {"claim": BOTH}, pair("x" * 20_000), pair(BOTH, " ")]
    result = run("cite-judge", "--cache", tmp_path, stdin=records, status=3)
    verdicts = [r["fact"]["verdict"] for r in result.records]
    assert verdicts == ["error", "error", "unreadable", "error", "unreadable"]
    assert result.stderr.splitlines() == [
        "cite-judge: -:1: wrong type for 'claim': expected string, found number",
        "cite-judge: -:2: wrong type for 'source.text': expected string, found array",
        "cite-judge: -:3: no 'source' to judge by; pipe the records through cite-fetch first",
        "cite-judge: -:4: the claim is longer than the limit of 16 KiB",
    ]


@pytest.mark.parametrize(
    "text", ["...", "\u00a0", "\x00", "| | |", "é" * 5000, "1 " * 3000], ids=range(6)
)
def test_odd_text_gets_a_verdict(judge, text):
    out = judge([pair(text[:300], "The sea is salty."), pair("The sea has 2 tides.", text)])
    assert all(r["fact"]["score"] != 1 for r in out)
