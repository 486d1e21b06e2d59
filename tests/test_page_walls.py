"""Responses that are not the content that was cited, and content that resembles them."""

import json
import subprocess

import pytest
from pages import ARTICLE, PARAGRAPHS, TEXT, bare, fetch, read, site
from servers import Reply
from support import ROOT, SANITIZED, SHARED, environment, ndjson, needs_shared

SCRIPT = '<script src="/app.js"></script>'
OPENING = f"<p>{PARAGRAPHS[0]}</p><p>{PARAGRAPHS[1]}</p>"
NOT_FREE = '<script type="application/ld+json">{"isAccessibleForFree": "False"}</script>'


def assert_wall(source, state, cause=""):
    assert (source["state"], source["text"], source.get("title")) == (state, "", None)
    assert source["detail"]
    assert cause in source["detail"]


def redirected(server, target, body, cited="/notes/ice"):
    server.on(target, body)
    return fetch([server.on(cited, Reply("", 302, {"Location": target}))])[0]


def supplied(tmp_path, url, **row):
    (tmp_path / "sources").write_bytes(ndjson([{"url": url} | row]))
    return fetch([url], "--offline", "--sources", tmp_path / "sources")[0]


@pytest.mark.parametrize("article", [ARTICLE, OPENING], ids=["long", "short"])
def test_a_captcha_widget_or_a_vendors_script_is_not_a_wall(server, article):
    widget = (
        '<form><div class="g-recaptcha">I\'m not a robot</div></form>'
        '<script src="/cdn-cgi/challenge-platform/scripts/jsd/main.js"></script>'
        '<script src="https://ct.captcha-delivery.com/c.js"></script>'
    )
    headers = {"Server": "cloudflare", "X-DataDome": "protected", "x-kpsdk-ct": "0a1"}
    source = read(server, site(article + widget), headers=headers)
    assert source["state"] == "ok"
    assert PARAGRAPHS[1] in source["text"]


@pytest.mark.parametrize(("status", "state"), [(404, "not_found"), (522, "server_error")])
def test_an_error_through_a_cdn_is_still_that_error(server, status, state):
    body = bare("<h1>Error</h1><p>Ray ID 8a1. Performance and security by Cloudflare</p>" + SCRIPT)
    assert_wall(read(server, body, status=status, headers={"Server": "cloudflare"}), state)


@pytest.mark.parametrize(
    ("status", "headers", "body", "vendor"),
    [
        (200, {"cf-mitigated": "challenge"}, site(ARTICLE), "Cloudflare"),
        (202, {"x-amzn-waf-action": "challenge"}, "", "AWS WAF"),
        (202, {}, "", ""),
        (429, {"x-vercel-mitigated": "challenge"}, "", "Vercel"),
        (429, {}, bare("<script>window.KPSDK={};</script>"), "Kasada"),
        (405, {}, bare("<script>window.gokuProps = {}</script>"), "AWS WAF"),
        (503, {}, bare("<script>window._cf_chl_opt={}</script>", "Einen Moment"), "Cloudflare"),
        (200, {}, bare("<h1>Please verify you are a human</h1>" + SCRIPT), ""),
        (200, {}, bare("<p>Подтвердите, что вы не робот</p>"), ""),
        (200, {}, bare("<p>请拖动滑块，以继续访问</p>"), ""),
        (403, {}, bare("<p>Reference #18.2f</p>", "Access Denied"), ""),
        (200, {}, '<meta http-equiv="refresh" content="0;/.well-known/sgcaptcha/">', "SiteGround"),
    ],
    ids=lambda value: str(value)[-24:],
)
def test_a_bot_challenge_at_any_status(server, status, headers, body, vendor):
    assert_wall(read(server, body, status=status, headers=headers), "bot_wall", vendor)
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("title", "main"),
    [
        ("Page not found | The Cold Review", "<p>Try our search.</p>"),
        ("The Cold Review", "<h1>404</h1><p>This one has melted.</p>"),
        ("The Cold Review", "<p>Sorry, we couldn’t find the page you were looking for.</p>"),
        ("The Cold Review", "<h2>Oops! That page can't be found.</h2>" + OPENING),
        ("Error 404", "<p>The page you asked for does not exist.</p>" + ARTICLE * 3),
        ("Town of Frost Custom404", OPENING),
        ("Review", OPENING + "<p>The page you requested may have been moved.</p>"),
        ("Seite nicht gefunden – Rundschau", ""),
        ("Revue", "<h1>Page introuvable</h1>"),
        ("Revista", "<p>Lo sentimos, la página que buscas no existe.</p>"),
        ("Ошибка: страница не найдена", ""),
        ("新闻网", "<p>抱歉，您访问的页面不存在。</p>"),
        ("ニュース", "<h1>お探しのページは見つかりませんでした</h1>"),
    ],
    ids=range(13),
)
def test_a_not_found_notice_with_status_200(server, title, main):
    assert_wall(read(server, site(main, title)), "soft_404")


@pytest.mark.parametrize(
    ("title", "main"),
    [
        ("How to fix a 404 Not Found error", "<h1>What 'page not found' means</h1>" + ARTICLE),
        ("404 Not Found - HTTP", "<h1>404 Not Found</h1>" + ARTICLE * 3),
        ("Page not found: why links rot", ARTICLE),
        ("404 Not Found | Glossary", ARTICLE),
        ("Missing hiker not found", "<p>The search ended on Monday.</p>"),
        ("Court news", "<p>The video was removed from the record on Monday.</p>"),
        ("Ice", OPENING + "<div>This video is no longer available.</div>"),
        ("Why sites ask if you are a robot", OPENING + "<p>They ask: are you a robot?</p>"),
        ("How to sign in", "<p>Open the menu and choose your name from the list.</p>"),
        ("Domains", ARTICLE + "<p>The banner said that this domain is for sale.</p>"),
        ("Domains", '<p>One sold for $30 million. Many say "this domain is for sale".</p>'),
        (
            "404 Not Found - HTTP",
            f"<p>A requested page was not found. {PARAGRAPHS[0]}</p>{ARTICLE}",
        ),
        ("Forbidden City", "<p>The palace has 980 buildings.</p>"),
        ("Ice", "<p>Ice floats.</p>" + SCRIPT),
        ("Ice", '<div id="root"><p>Ice floats.</p></div>' + SCRIPT),
    ],
    ids=range(15),
)
def test_an_article_about_errors_is_not_one(server, title, main):
    assert read(server, site(main, title))["state"] == "ok"


@pytest.mark.parametrize(
    ("target", "state"),
    [
        ("/", "soft_404"),
        ("/en-us/index.html?from=old", "soft_404"),
        ("/errors/404.html", "soft_404"),
        ("/account/login?next=/notes/ice", "login"),
        ("/consent?to=/notes/ice", "consent"),
        ("/cgi-sys/suspendedpage.cgi", "parked"),
        ("/?p=12", "ok"),
        ("/science/ice", "ok"),
        ("/login-history-of-ice", "ok"),
    ],
)
def test_a_deep_link_that_redirects_elsewhere(server, target, state):
    assert redirected(server, target, site(ARTICLE))["state"] == state


@pytest.mark.parametrize("cited", ["/index.html", "/home", "/en/"])
def test_a_citation_of_the_home_page_is_no_soft_404(server, cited):
    assert redirected(server, "/", site(ARTICLE), cited)["state"] == "ok"


def test_a_topic_of_two_letters_is_no_home_page(server):
    assert redirected(server, "/ai", site(ARTICLE), "/topics/ai")["state"] == "ok"


def test_a_home_page_given_for_every_path(server):
    home = site(ARTICLE, "Home | The Cold Review", f'<link rel="canonical" href="{server.url}/">')
    assert_wall(read(server, home), "soft_404")
    assert read(server, home, path="/")["state"] == "ok"


@pytest.mark.parametrize(
    "body",
    [
        bare("<h1>cold.example</h1><p>This domain is for sale! Make an offer.</p>"),
        bare("<h1>cold.example</h1><p>Buy this domain.</p>" + ARTICLE * 3),
        bare("<p>Diese Domain steht zum Verkauf.</p>"),
        '<html data-adblockkey="MFww"><script src="/park.js"></script>',
        '<script>window.onload=function(){window.location.href="/lander"}</script>',
        bare("<h1>Welcome to nginx!</h1><p>Further configuration is required.</p>"),
    ],
    ids=["sale", "pitch", "german", "markup", "script", "placeholder"],
)
def test_a_lapsed_domain_is_parked(server, body):
    assert_wall(read(server, body), "parked")


@pytest.mark.parametrize(
    "body",
    [
        bare('<div id="root"></div>' + SCRIPT, "The Cold Review"),
        bare("<noscript>You need to enable JavaScript to run this app.</noscript>"),
        bare("<app-root>Loading…</app-root>" + SCRIPT),
        site(SCRIPT),
        bare('<h1>The Cold Review</h1><div id="__next"></div>' + SCRIPT),
        bare('<div id="app"></div><div id="cookie-bar">We use cookies.</div>' + SCRIPT),
        bare('<div id="app"></div><p hidden>Sorry, this page does not exist.</p>' + SCRIPT),
    ],
    ids=["silent", "notice", "loading", "template", "name", "banner", "hidden error"],
)
def test_an_empty_frame_that_scripts_fill(server, body):
    assert_wall(read(server, body), "needs_js")


def test_a_video_site_proves_an_item_by_its_own_title(server, tmp_path):
    def player(title, about=""):
        values = {"type": "video.other", "site_name": "Clips", "title": title, "description": about}
        head = "".join(f'<meta property="og:{k}" content="{v}">' for k, v in values.items())
        return site(SCRIPT, "Clips", head)

    assert_wall(read(server, player("Clips")), "unconfirmed")
    source = read(server, player("Ice in slow motion", "A cube melts."))
    assert (source["text"], source["partial"]) == ("Ice in slow motion\nA cube melts.", "abstract")

    (tmp_path / "gone.html").write_text(site(SCRIPT, " - YouTube"))
    url = "https://www.youtube.com/watch?v=0"
    assert_wall(
        supplied(tmp_path, url, file=str(tmp_path / "gone.html"), status=200), "unconfirmed"
    )


@pytest.mark.parametrize(
    ("gate", "head"),
    [
        ("<p>Subscribe to continue reading.</p><p>Only $1 a week.</p>", ""),
        ('<div class="signup">Create a free account to continue reading</div>', ""),
        ('<div class="paywall"><p>Become a member today.</p></div>', ""),
        ("<p>Cet article est réservé aux abonnés.</p>", ""),
        (
            "<p>Already a subscriber?</p>",
            NOT_FREE.replace("}", f', "articleBody": "{"word " * 900}"}}'),
        ),
    ],
    ids=["words", "sign-up", "box", "french", "text in json-ld"],
)
def test_a_paywall_keeps_its_opening_as_partial(server, gate, head):
    source = read(server, site(OPENING + gate, head=head))
    assert (source["state"], source["partial"]) == ("paywall", "paywall")
    assert source["text"] == "\n".join(PARAGRAPHS[:2])


def test_a_paywall_is_only_hinted_by_is_accessible_for_free(server):
    source = read(server, site(f'<div class="paywall">{ARTICLE}</div>', head=NOT_FREE))
    assert (source["state"], source["text"], source.get("partial")) == ("ok", TEXT, None)


CONSENT = "<p>We use cookies and data to deliver our services.</p><button>Accept all</button>"


@pytest.mark.parametrize(
    "body",
    [
        bare("<h1>Before you continue</h1>" + CONSENT),
        bare(f"<form>{CONSENT}</form>", "The Cold Review"),
        site(f'<div id="consent-wall">{CONSENT}</div>{SCRIPT}'),
        bare("<p>Wir nutzen Cookies und Tracking für Werbung.</p><a href=/ja>Alle akzeptieren</a>"),
    ],
    ids=["titled", "form", "dialog", "german"],
)
def test_a_consent_page_stands_in_for_the_page(server, body):
    assert_wall(read(server, body), "consent")


def test_a_consent_banner_over_content_is_only_boilerplate(server):
    assert read(server, site(OPENING, beside=f"<div>{CONSENT}</div>"))["state"] == "ok"


@pytest.mark.parametrize(
    ("body", "state"),
    [
        (site("<h1>Sign in</h1><form><input type=password></form>"), "login"),
        (site("<p>You must log in to continue.</p>"), "login"),
        (site("<p>Error establishing a database connection</p>"), "server_error"),
        (bare("<h1>403 Forbidden</h1>nginx"), "forbidden"),
        (bare("<p>This site is not available in your country.</p>"), "forbidden"),
        (bare("Too Many Requests"), "rate_limited"),
    ],
    ids=range(6),
)
def test_other_notices_with_status_200(server, body, state):
    assert_wall(read(server, body), state)


def test_a_sign_in_box_beside_content_is_no_wall(server):
    box = "<aside><form><label>Password</label><input type=password></form></aside>"
    assert read(server, site(OPENING, beside=box))["state"] == "ok"


@pytest.mark.parametrize(
    "content",
    ["0;url=next", " 1 ; URL = 'next' ", "0; next", "0.5,next", "30; url=/notes/next#top"],
)
def test_a_meta_refresh_is_followed(server, content):
    server.on("/notes/next", site(ARTICLE))
    source = read(server, bare("Moved.", head=f'<META HTTP-EQUIV="Refresh" content="{content}">'))
    assert (source["final_url"], source["text"]) == (server.url + "/notes/next", TEXT)


@pytest.mark.parametrize(
    "head",
    [
        '<meta http-equiv="refresh" content="0">',
        '<meta http-equiv="refresh" content="0; url=ice">',
        '<meta http-equiv="refresh" content="600; url=/">',
        '<meta http-equiv="refresh" content="0; url=file:///etc/hostname">',
        '<noscript><meta http-equiv="refresh" content="0; url=/plain"></noscript>',
    ],
)
def test_a_meta_refresh_that_is_no_redirect(server, head):
    assert read(server, site(ARTICLE, head=head))["text"] == TEXT
    assert len(server.requests) == 1


def test_a_wrapper_gives_way_to_the_address_in_it(server):
    target = server.on("/science/ice", site(ARTICLE))
    wrapper = server.on("/out", bare("<p>You are leaving our site.</p>"))
    [source] = fetch([f"{wrapper}?u={target.replace('/', '%2F')}"])
    assert (source["final_url"], source["text"]) == (target, TEXT)


def test_a_wrapper_that_needs_a_script_gives_none_of_its_words(server):
    assert_wall(read(server, bare("<p>Redirecting…</p>" + SCRIPT)), "needs_js")


def test_an_expired_wrapper_proves_nothing(server):
    assert_wall(fetch([server.url + "/grounding-api-redirect/AbC"])[0], "unconfirmed")


@pytest.mark.parametrize(
    ("text", "state"),
    [
        ("Just a moment...\n\n## Performing security verification", "bot_wall"),
        ("403 Forbidden\n=============\n\n* * *", "forbidden"),
        ("Page not found\n\n" + "* [A section](https://cold.example/section)\n" * 99, "soft_404"),
        ("scrape failed: 'url'", "unconfirmed"),
        ("\n\n", "unconfirmed"),
        ("The file was not found until 1998.", "supplied"),
        (TEXT, "supplied"),
    ],
    ids=range(7),
)
def test_supplied_text_is_checked_for_walls(tmp_path, text, state):
    source = supplied(tmp_path, "https://cold.example/ice", text=text)
    assert (source["state"], source["text"]) == (state, text * (state == "supplied"))


@needs_shared
@pytest.mark.skipif(SANITIZED, reason="the scorer runs the ordinary build")
def test_scores_on_saved_pages():
    command = [SHARED / "tools" / "score-pages"]
    done = subprocess.run(command, cwd=ROOT, env=environment(), capture_output=True, check=True)
    scores = json.loads(done.stdout)
    floors = {"articles_f1": 0.97, "articles_recall": 0.98, "wcxb_f1": 0.86, "snippets_f1": 0.92}
    floors |= {"walls_caught": 0.95, "walls_named": 0.85}
    assert {name: scores[name] for name, floor in floors.items() if scores[name] < floor} == {}
    assert scores["content_taken_for_wall"] <= 0.02
