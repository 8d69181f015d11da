"""Who an LMS's members are here."""

from tests.web.hosted.databases import sqlite_only
from tests.web.hosted.lms.peer import CLAIM, ROLE


def test_the_roster_is_read_page_by_page_and_followed(link):
    linked = link()
    lms, first = linked.lms, linked.hosted.client("S1")
    for number in range(1, 6):
        lms.enrol(f"u{number}", f"s{number}")
    linked.bind()
    assert lms.calls.count("/members") == 3
    assert "6 members are in the class" in linked.page()
    assert linked.enter("u1") == ("S1", "student")

    left = lms.members.pop("u1")
    for fault in (
        lambda request: ("Down", 500) if request.args.get("page") == "2" else None,
        lambda request: {"members": []} if request.path == "/members" else None,
        lambda request: ({"members": []}, {"Link": f"<{request.url}>; rel=next"}),
    ):
        lms.fault = fault
        linked.sync()
        assert "The roster could not be read" in linked.page()
        assert first.get("/api/v1/me").status_code == 200
    lms.fault = lambda _: None
    linked.sync()
    assert first.get("/api/v1/me").status_code == 401
    lms.members["u1"] = left | {"ext_user_username": "renamed"}
    assert linked.enter("u1") == ("S1", "student")


@sqlite_only
def test_only_an_unambiguous_id_joins_someone(link):
    linked = link()
    lms = linked.lms
    for id in ("001", "002", "003"):
        linked.hosted.person(id)
    lms.enrol("a", "a", number="001")
    lms.enrol("b", "b", number="002")
    lms.enrol("c", "c", number="002")
    lms.enrol("d", "003", name="Sample 003")
    lms.enrol("e", "e", number="owner")
    linked.launch("t")
    assert "type another" in linked.owner.post("/lms/courses/1/bind", match="number").text
    linked.bind("number", locked="on")
    assert "The LMS gave no id" in linked.page()
    assert "are in no bound course, so their grades are not sent: 002, 003." in linked.page()
    assert linked.enter("a") == ("001", "student")
    assert linked.enter("d")[0].startswith("lms-")
    lms.members["a"]["lis_person_sourcedid"] = "changed"
    linked.sync()
    lms.enrol("f", "f", number="001")
    for subject, cause in [("b", "Several"), ("c", "Several"), ("e", "staff"), ("f", "another")]:
        reply = linked.launch(subject)
        assert (reply.status_code, cause in reply.text) == (403, True), subject
    settle = "/lms/courses/1/members"
    assert linked.owner.post(settle, subject="b", id="002").status_code == 303
    assert linked.owner.post(settle, subject="c", id="002").status_code == 409
    assert linked.owner.post(settle, subject="c", id="004").status_code == 303
    assert [linked.enter(subject)[0] for subject in "bc"] == ["002", "004"]


@sqlite_only
def test_roles_follow_the_roster(link):
    linked = link()
    lms = linked.lms
    lms.enrol("n", "non-editing")
    lms.enrol("s", "s1")
    linked.bind()

    def launched_as(role):
        return {f"{CLAIM}roles": [ROLE + role]}

    assert linked.enter("n", claims=launched_as("Instructor")) == ("non-editing", "marker")
    assert linked.enter("t", claims=launched_as("Learner")) == ("teacher", "instructor")
    lms.enrol("new", "new-teacher", "Instructor")
    assert linked.enter("new") == ("new-teacher", "marker")
    linked.work()
    assert linked.enter("new") == ("new-teacher", "instructor")
    assert linked.hosted.person("non-editing").role == "marker"

    lms.enrol("new", "new-teacher")
    linked.sync()
    assert linked.hosted.person("new-teacher").role == "student"
    del lms.members["t"]
    linked.sync()
    lms.enrol("t", "teacher")
    assert linked.enter("t") == ("teacher", "student")

    # What an instructor decides here lasts until the LMS says something new.
    student = linked.hosted.person("s1")
    linked.owner.post(f"/people/{student.key}", role="marker")
    linked.sync()
    assert linked.enter("s") == ("s1", "marker")
    assert linked.owner.post(f"/people/{student.key}/remove").status_code == 303
    linked.sync()
    assert "removed" in linked.launch("s").text


@sqlite_only
def test_a_roster_that_only_a_later_launch_names(link):
    """As in Moodle, where a launch that picks quizzes names none."""
    linked = link()
    linked.lms.enrol("n", "non-editing")
    none = {"https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice": {}}
    linked.launch("t", pick=True, claims=none)
    linked.owner.post("/lms/courses/1/bind", match="username")
    linked.ticket("t", pick=True, claims=none)
    linked.work()
    assert "has not said where" in linked.page()
    teaching = {f"{CLAIM}roles": [f"{ROLE}Instructor"]}
    assert linked.enter("n", claims=teaching) == ("non-editing", "marker")
    assert linked.enter("t") == ("teacher", "instructor")
    linked.work()
    assert "The roster was read" in linked.page()
