"""A paper's page, and the requests that its script would make."""

import html
import json
import re

SEVEN_AS_CODE = {
    "exercises/seven.yaml": {"parts": {"n": {"type": "code", "function": "f", "cases": [[1]]}}},
    "reference/seven.py": "def f(x):\n    return x + 7\n",
}


def text_of(reply):
    """What a page says, without its markup."""
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", reply.text)).split())


class Tab:
    def __init__(self, client, path="/quiz/week"):
        self.client, self.page = client, client.get(path)
        self.setup = json.loads(re.search(r'id="setup">(.*?)</script>', self.page.text, re.S)[1])

    def ask(self, what, **body):
        return self.client.post(self.setup["endpoints"][what], json=self.setup["place"] | body)

    def type(self, texts):
        held = self.setup["texts"]
        changes = [{"name": name, "text": t, "was": [held[name]]} for name, t in texts.items()]
        reply = self.ask("save", changes=changes)
        held.update(reply.json.get("texts", {}))
        return reply

    def check(self, answer):
        self.type({"seven/n": answer})
        return self.ask("check", exercise="seven")


def started(hosted, id="s1", role="student"):
    client = hosted.client(id, role)
    assert client.post("/quiz/week/start").status_code == 303
    return Tab(client)


def hand_in(tab):
    form = {"attempt": tab.setup["place"]["attempt"]}
    return tab.client.post("/quiz/week/hand-in", data=form, follow_redirects=True)
