"""Pages to serve in tests, and what cite-fetch makes of them."""

import tempfile

from servers import Reply
from support import run

PARAGRAPHS = [
    "Ice is about nine percent less dense than liquid water, because its molecules settle into an"
    " open lattice in which each one is held at arm's length from four neighbours.",
    "A lake therefore freezes from the top down, and the sheet on its surface slows the loss of"
    " heat from the water below, where fish and plants live through the winter.",
    "Under great pressure the lattice gives way to denser forms, of which about twenty are known"
    " from the laboratory, and several are thought to lie inside the moons of Jupiter.",
    "Sailors learned long before physicists did that most of an iceberg lies out of sight, and"
    " patrols have charted the drift of the larger ones for more than a century.",
]
TEXT = "\n".join(PARAGRAPHS)
ARTICLE = "".join(f"<p>{paragraph}</p>" for paragraph in PARAGRAPHS)
MENU = "<nav><a href=/>Home</a> <a href=/science>Science</a> <a href=/about>About us</a></nav>"
FOOTER = "<footer><p>The Cold Review is published by a charity, and is free to all.</p></footer>"


def bare(body, title="", head=""):
    return (
        f"<!doctype html><html><head><title>{title}</title>{head}</head><body>{body}</body></html>"
    )


def site(main, title="Why ice floats", head="", beside=""):
    """A page in a site's full template."""
    return bare(f"{MENU}<main>{main}</main>{beside}{FOOTER}", title, head)


def fetch(urls, *options, **more):
    """The source of each URL."""
    with tempfile.TemporaryDirectory() as cache:
        fixed = ["--allow-private", "--cache", cache, "--max-chars", 0]
        fixed += ["--render", "never", "--retries", 0]
        records = [{"url": url} for url in urls]
        result = run("cite-fetch", *fixed, *options, stdin=records, **more)
    return [record["source"] for record in result.records]


def read(server, body, kind="text/html", status=200, headers=None, path="/notes/ice"):
    url = server.on(path, Reply(body, status, {"Content-Type": kind} | (headers or {})))
    return fetch([url])[0]


def pdf(*pages, info=""):
    """Each page is a list of (x, y, text). In a text, byte 1 is the ligature fi."""
    font = (
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica"
        " /Encoding << /BaseEncoding /WinAnsiEncoding /Differences [1 /fi] >> >>"
    )
    kids = " ".join(f"{5 + 2 * i} 0 R" for i in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>",
        font,
        f"<< {info} >>",
    ]
    for lines in pages:
        stream = "".join(f"BT /F 10 Tf {x} {y} Td ({text}) Tj ET\n" for x, y, text in lines)
        objects.append(
            "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792]"
            f" /Resources << /Font << /F 3 0 R >> >> /Contents {len(objects) + 2} 0 R >>"
        )
        objects.append(f"<< /Length {len(stream)} >>\nstream\n{stream}endstream")
    out, table = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += f"{len(out):010} 00000 n \n"
        out += f"{number} 0 obj\n{body}\nendobj\n"
    size = len(objects) + 1
    trailer = f"trailer << /Size {size} /Root 1 0 R /Info 4 0 R >>\nstartxref\n{len(out)}\n%%EOF\n"
    return f"{out}xref\n0 {size}\n{table}{trailer}".encode("latin-1")
