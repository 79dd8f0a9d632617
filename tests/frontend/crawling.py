"""A visitor who follows every link, once for each kind of address."""

from dataclasses import dataclass, field
from html.parser import HTMLParser
from urllib.parse import parse_qs, urljoin, urlsplit

from django.urls import resolve


@dataclass
class Form:
    method: str
    action: str
    values: dict = field(default_factory=dict)
    buttons: list = field(default_factory=list)


class Page(HTMLParser):
    def __init__(self, address, text):
        super().__init__()
        self.address, self.tags, self.links, self.forms = address, [], [], []
        self._field = ""
        self.feed(text)

    def handle_starttag(self, tag, pairs):
        said = dict(pairs)
        self.tags.append((tag, said))
        self.links += [
            urljoin(self.address, said[a]) for a in ("href", "src", "poster") if said.get(a)
        ]
        if tag == "form":
            action = urljoin(self.address, said.get("action", ""))
            self.forms.append(Form(said.get("method", "get").lower(), action))
        elif self.forms and (name := said.get("name")) and name != "csrfmiddlewaretoken":
            form, value = self.forms[-1], said.get("value") or ""
            if tag == "button":
                form.buttons.append({name: value})
            elif tag in ("input", "select", "textarea") and said.get("type") != "file":
                form.values[name] = value or {"checkbox": "on"}.get(said.get("type"), "")
                self._field = name
                if tag == "textarea":
                    form.values[name] = "Words"
        elif tag == "option" and self.forms and self._field and said.get("value"):
            values = self.forms[-1].values
            if "selected" in said or not values.get(self._field):
                values[self._field] = said["value"]


def crawl(client, *starts):
    """Yield each address with its response and body and, if it is HTML, its `Page`."""
    waiting, seen = list(starts), set()
    while waiting:
        parts = urlsplit(address := waiting.pop(0).partition("#")[0])
        if parts.scheme or parts.netloc or parts.path.startswith("/static/"):
            continue
        match, query = resolve(parts.path), parse_qs(parts.query)
        name = match.kwargs.get("name") or query.get("name", [""])[0]
        kind = (match.route, name.rpartition(".")[2], *sorted(query))
        if kind in seen:
            continue
        seen.add(kind)
        response, page = client.get(address), None
        body = response.getvalue()
        if response.status_code == 302:
            waiting.append(response["Location"])
        elif response.get("Content-Type", "").startswith("text/html"):
            page = Page(address, body.decode())
            waiting += [] if response.has_header("Content-Disposition") else page.links
        yield address, response, body, page
