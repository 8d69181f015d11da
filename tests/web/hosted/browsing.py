"""Test clients that act as a browser does."""

import re

from grader.web.hosted.accounts.links import personal_link

LINK = re.compile(r"\S*/signin/\w+#ng\w+")


class Browser:
    def __init__(self, hosted):
        self.client = hosted.app.test_client()
        self.get = self.client.get

    def use(self, link):
        return self.client.post("/signin", data={"link": link})

    def csrf(self):
        return re.search(r'"csrf-token" content="(\w*)"', self.get("/signin").text)[1]

    def post(self, path, **form):
        return self.client.post(path, data={"csrf": self.csrf(), **form})

    def who(self):
        return self.get("/api/v1/me").json.get("id")


def signed_in(hosted, id, role="student"):
    browser = Browser(hosted)
    browser.use(personal_link(hosted.classroom, hosted.person(id, role)))
    assert browser.who() == id
    return browser


def link_in(text):
    return LINK.search(text.replace(">", "> "))[0]
