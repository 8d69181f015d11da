import io
import zipfile

from grader.web.hosted.attempts import attachments
from tests.web.hosted.databases import sqlite_only
from tests.web.hosted.marking import MarkingTab, with_essay
from tests.web.hosted.paging import hand_in, started

PNG, PDF = b"\x89PNG\r\n\x1a\n<script>alert(1)</script>", b"%PDF-1.7 sample"


def upload(tab, content):
    return tab.client.post(tab.setup["attach"]["url"], data=content, content_type="text/html")


def test_an_attachment_is_its_owners_and_cannot_run(host):
    hosted = with_essay(host)
    tab, copier = started(hosted), started(hosted, "s2")
    photo, pdf = (upload(tab, content).json["name"] for content in (PNG, PDF))
    for each in (tab, copier):
        each.type({"why/explain": f"[Attached: {photo}]\n[Attached: {pdf}]"})
        hand_in(each)
    assert upload(tab, PNG).status_code == 409
    assert copier.client.get(f"/attachments/{photo}").status_code == 404
    marking = MarkingTab(hosted)
    assert f'<img src="/attachments/{photo}"' in marking.text
    for client in (tab.client, marking.client):
        shown, saved = (client.get(f"/attachments/{name}") for name in (photo, pdf))
        assert (shown.data, shown.mimetype) == (PNG, "image/png")
        assert shown.headers["X-Content-Type-Options"] == "nosniff"
        assert "sandbox" in shown.headers["Content-Security-Policy"]
        assert saved.headers["Content-Disposition"].startswith("attachment")
    marking.save(score="4")
    assert "Sample s2" in marking.shown and "/attachments/" not in marking.text
    archive = hosted.client("boss", "instructor").get("/class/week/work.zip").data
    assert zipfile.ZipFile(io.BytesIO(archive)).read(f"attachments/s1/{pdf}") == PDF


@sqlite_only
def test_what_is_refused(host, monkeypatch):
    hosted = with_essay(host)
    tab = started(hosted)
    for content in (b"", b"<html><script>", b"<svg onload='x'/>", b"PK\x03\x04"):
        assert upload(tab, content).status_code == 400
    assert upload(tab, PDF.ljust(attachments.MAX_BYTES + 1)).text == attachments.TOO_LARGE
    monkeypatch.setattr(attachments, "MAX_FILES", 2)
    kept, dropped = upload(tab, PDF.ljust(attachments.MAX_BYTES)).json, upload(tab, PDF).json
    tab.type({"why/explain": f"[Attached: {kept['name']}]"})
    assert upload(tab, PDF).status_code == 413
    hosted.clock.now += 120
    assert upload(tab, PDF).status_code == 200
    found = [tab.client.get(f"/attachments/{each['name']}").status_code for each in (kept, dropped)]
    assert found == [200, 404]
