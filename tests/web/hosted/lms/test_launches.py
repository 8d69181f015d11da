"""Registering an LMS, binding its course, picking quizzes, and launching."""

import re

import pytest

from tests.web.hosted.browsing import Browser
from tests.web.hosted.databases import sqlite_only
from tests.web.hosted.lms.peer import CLAIM, key_pair


def invitation(linked):
    page = linked.owner.post("/lms", address=f"{linked.lms.url}/my/courses.php").text
    return re.search(r"http://localhost/lti/register/\w+", page)[0]


def test_the_round_from_one_address_to_a_student_in_the_quiz(link):
    linked = link(registered=False)
    lms, frame, address = linked.lms, linked.frame(), invitation(linked)
    asked = {"openid_configuration": f"{lms.url}/configuration"}
    asked["registration_token"] = "sample-token"
    shown = frame.get(address, query_string=asked)
    assert shown.headers["Content-Security-Policy"].endswith(f"frame-ancestors {lms.url}")
    assert lms.calls == []
    assert "Registered" in frame.post(address, data=asked).text
    assert "used up" in frame.post(address, data=asked).text
    assert "not approved" in frame.get("/lti/login", query_string={"iss": lms.url}).text
    linked.owner.post("/lms/platforms/1/approve")
    assert "not bound" in linked.launch("t", pick=True).text
    assert "Waiting to be bound" in linked.owner.get("/lms").text
    lms.enrol("4", "s1")
    linked.bind()

    picks = {"ticket": linked.ticket("t", pick=True), "quiz": "week"}
    back = frame.post("/lti/pick", data=picks)
    assert f"form-action {lms.url};" in back.headers["Content-Security-Policy"]
    token = re.search(r'name="JWT" value="([^"]+)"', back.text)[1]
    [item] = lms.platform.validate_deeplinking_resp({"JWT": token})
    assert (item["title"], item["custom"]) == ("Week one", {"quiz": "week"})
    assert item["lineItem"]["scoreMaximum"] == 4
    claims = lms.platform.tool_validate_and_decode(token)
    assert claims["https://purl.imsglobal.org/spec/lti-dl/claim/data"] == {"sample": "data"}
    assert (claims["aud"], claims[f"{CLAIM}deployment_id"]) == (lms.url, "deployment-1")

    assert linked.enter("t") == ("teacher", "instructor")
    tab, ticket = Browser(linked.hosted), {"ticket": linked.ticket("4")}
    assert tab.client.post("/lti/enter", data=ticket).location == "/quiz/week"
    assert tab.who() == "s1"
    assert tab.client.post("/lti/enter", data=ticket).location == "/quiz/week"
    assert "already been used" in frame.post("/lti/enter", data=ticket).text
    assert frame.post("/lti/pick", data=ticket | {"quiz": "week"}).status_code == 403
    assert linked.launch("4", pick=True).status_code == 403
    assert "does not have" in linked.launch("4", quiz="renamed").text


@sqlite_only
def test_registration_calls_only_the_lms_that_was_invited(link):
    linked, other = link(registered=False), link(registered=False).lms
    address, lms = invitation(linked), linked.lms
    for target, elsewhere in ((other, False), (lms, True)):
        if elsewhere:
            lms.fault = lambda _: lms.values | {"registration_endpoint": f"{other.url}/register"}
        asked = {"openid_configuration": f"{target.url}/configuration"}
        assert linked.frame().post(address, data=asked).status_code == 403
    assert linked.frame().post(f"{address}0", data=asked).status_code == 403
    assert (lms.calls, other.calls) == (["/configuration"], [])


@sqlite_only
def test_a_launch_that_is_wrong_is_refused_with_its_cause_in_the_log(link, caplog):
    linked = link()
    lms = linked.lms
    lms.enrol("4", "s1")
    linked.bind()

    def form(**options):
        return lms.launch_form(linked.frame(), "4", **options)

    used = form()
    assert linked.post(used).status_code == 200
    lms.registration.set_platform_private_key(key_pair("another")[0])
    forged = form()
    lms.use_key("first")
    unsigned = form()
    unsigned["id_token"] = f"eyJhbGciOiJub25lIn0.{unsigned['id_token'].split('.')[1]}."
    institution = "http://purl.imsglobal.org/vocab/lis/v2/institution/person#Instructor"
    for sent, cause in [
        (used, "replayed"),
        (forged, "signature is wrong"),
        (unsigned, "signature"),
        (form() | {"id_token": "no token"}, "signature"),
        (form(life=-200), "expired"),
        (form(claims={"aud": "client-2"}), "audience"),
        (form(claims={"aud": ["client-1", "client-2"], "azp": "client-2"}), "audience"),
        (form(claims={"iss": "https://other.example.edu"}), "issuer"),
        (form(claims={f"{CLAIM}deployment_id": "deployment-2"}), "deployment 'deployment-2'"),
        (form(claims={f"{CLAIM}context": {"id": "8"}}), "course '8'"),
        (form(claims={f"{CLAIM}version": "1.1"}), "version"),
        (form(claims={"sub": "4\0"}), "sub"),
        (form(claims={f"{CLAIM}roles": [institution]}), "students and teachers"),
        (form() | {"state": form()["state"]}, "nonce"),
        (form() | {"state": "made up"}, "state"),
        (form() | {"error": "login_required"}, "login_required"),
    ]:
        caplog.clear()
        reply = linked.post(sent)
        assert (reply.status_code, "ticket" in reply.text) == (403, False), cause
        assert cause in caplog.text
    # A student's launch offers no course for binding.
    assert "Waiting" not in linked.owner.get("/lms").text
    late = form(life=9000)
    linked.hosted.clock.now += 601
    assert "expired" in linked.post(late).text


@sqlite_only
@pytest.mark.parametrize("path", ["/lms/courses/1/unbind", "/lms/platforms/1/suspend"])
def test_withdrawing_approval_stops_launches_and_calls(link, path):
    linked = link()
    linked.bind()
    ticket, form = linked.ticket("t"), linked.lms.launch_form(linked.frame(), "t")
    linked.owner.post(path)
    linked.lms.calls.clear()
    linked.sync()
    assert linked.post(form).status_code == 403
    assert linked.frame().post("/lti/enter", data={"ticket": ticket}).status_code == 403
    assert linked.lms.calls == []
    assert linked.owner.post("/lms/platforms/1/forget").status_code == 303
    assert "Sample course" not in linked.owner.get("/lms").text


@sqlite_only
def test_either_side_can_change_its_key(link):
    linked = link()
    linked.bind()
    [old] = linked.lms.tool_keys()["keys"]
    assert set(old) == {"kty", "n", "e", "kid", "alg", "use"}
    linked.owner.post("/lms/rotate")
    new, kept = linked.lms.tool_keys()["keys"]
    assert kept == old != new
    linked.lms.tool_keys = lambda: {"keys": [new]}
    linked.lms.enrol("4", "s1")
    linked.sync()
    assert "2 members are in the class" in linked.page()
    linked.lms.use_key("another")
    linked.hosted.clock.now += 11
    assert linked.enter("4") == ("s1", "student")
    # Its keys are out of date and cannot be read again, which keeps nobody out.
    linked.lms.fault = lambda _: ("Down", 503)
    linked.hosted.clock.now += 4000
    assert linked.enter("4", life=9000) == ("s1", "student")
    assert linked.frame().get("/lti/keys").json == {"keys": [new]}
