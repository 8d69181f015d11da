"""An LMS on loopback. lti1p3platform makes and checks its tokens, launches and service replies.

That package has no Dynamic Registration and no storage. Those are here, and the gradebook keeps
the rules that Moodle 5.0 was seen to keep.
"""

from datetime import datetime
from functools import cache
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import jwt
from cryptography.hazmat.primitives.serialization import load_pem_private_key
from flask import Flask, jsonify, request
from jwcrypto.jwk import JWK
from lti1p3platform.exceptions import LtiException
from lti1p3platform.ltiplatform import LTI1P3PlatformConfAbstract
from lti1p3platform.membership import Context
from lti1p3platform.message_launch import LTIAdvantageMessageLaunchAbstract
from lti1p3platform.oidc_login import OIDCLoginAbstract
from lti1p3platform.registration import Registration
from lti1p3platform.response import generate_next_link
from lti1p3platform.score import UpdateScoreStatus
from lti1p3platform.service_connector import AssignmentsGradesService, NamesRoleProvisioningService

CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"
ROLE = "http://purl.imsglobal.org/vocab/lis/v2/membership#"


@cache
def key_pair(name):
    key = JWK.generate(kty="RSA", size=2048)
    private = key.export_to_pem(private_key=True, password=None)
    return load_pem_private_key(private, None), key.export_to_pem().decode()


class _Registration(Registration):
    def get_kid(self):
        """From the public key, since loading a private one takes a tenth of a second."""
        return self.get_jwks()[0]["kid"]


class _Platform(LTI1P3PlatformConfAbstract):
    def init_platform_config(self, registration):
        self._registration = registration

    def get_registration_by_params(self):
        return self._registration


class _Login(OIDCLoginAbstract):
    def set_lti_message_hint(self):
        self._lti_message_hint = "a hint & more"

    def get_redirect(self, url):
        return url


class _Launch(LTIAdvantageMessageLaunchAbstract):
    def render_launch_form(self, launch_data):
        return launch_data


class _Gradebook(AssignmentsGradesService):
    def find_lineitems(self, **_):
        return {"content": list(self.lms.columns.values()), "has_next": False}

    def update_score(self, line_item_id, score):
        at, now = (line_item_id, score["userId"]), _second(score["timestamp"])
        if at in self.lms.grades and _second(self.lms.grades[at]["timestamp"]) >= now:
            return UpdateScoreStatus.OLD_TIMESTAMP
        erased = {} if score["gradingProgress"] == "FullyGraded" else {"scoreGiven": None}
        self.lms.grades[at] = score | erased
        self.lms.received.append(score)
        return UpdateScoreStatus.SUCCESS

    find_lineitem = create_lineitem = update_lineitem = delete_lineitem = get_results = None


class _Roster(NamesRoleProvisioningService):
    def get_context_by_id(self):
        return Context(id="7", label="sample", title="Sample course")

    def get_member_data_page(self, page=1, limit=None):
        members = list(self.lms.members.values())
        return {"content": members[page * 2 - 2 : page * 2], "has_next": len(members) > page * 2}


def _second(moment):
    return int(datetime.fromisoformat(moment).timestamp())


class Lms:
    def __init__(self, serve, tool_keys):
        """`serve` takes a WSGI application, and returns the address that it is served at."""
        self.tool_keys, self.description = tool_keys, None
        self.members, self.columns, self.grades, self.received, self.calls = {}, {}, {}, [], []
        # Given the request, it may return a reply to stand in for the real one.
        self.fault = lambda request: None
        self.url = serve(self._app())
        self.registration = _Registration().set_iss(self.url).set_client_id("client-1")
        self.registration.set_deployment_id("deployment-1")
        self.use_key("first")
        self.values = {
            "issuer": self.url,
            "authorization_endpoint": f"{self.url}/auth",
            "token_endpoint": f"{self.url}/token",
            "jwks_uri": f"{self.url}/keys",
        }

    def use_key(self, name):
        private, public = key_pair(name)
        self.registration.set_platform_private_key(private).set_platform_public_key(public)

    def install(self, login, launch):
        self.registration.set_oidc_login_url(login).set_launch_url(launch)
        self.registration.set_deeplink_launch_url(launch)

    @property
    def platform(self):
        self.registration.set_tool_key_set(self.tool_keys())
        return _Platform(registration=self.registration)

    def enrol(self, subject, username, role="Learner", number="", name=None):
        self.members[subject] = {
            "user_id": subject,
            "roles": [role],
            "name": name or f"Sample {username}",
            "email": "sample@example.org",
            "ext_user_username": username,
            "lis_person_sourcedid": number,
        }

    def add_activity(self, name="1", quiz="week"):
        url = f"{self.url}/columns/{name}?type_id=6"
        self.columns[name] = {"id": url, "resourceId": quiz, "tag": "nudge-grader"}

    def grade(self, subject, column="1"):
        return self.grades.get((column, subject), {}).get("scoreGiven")

    def launch_form(self, client, subject, *, pick=False, claims=(), life=60, quiz="week"):
        """Does the login as a browser would, and returns the form that it then posts."""
        platform, member = self.platform, self.members[subject]
        login = _Login(None, platform)
        login.set_lti_message_hint()
        reply = client.get(login.initiate_login(subject))
        assert reply.location.startswith(f"{self.url}/auth?"), reply.text
        asked = dict(parse_qsl(urlsplit(reply.location).query))
        assert (asked["login_hint"], asked["lti_message_hint"]) == (subject, "a hint & more")
        launch = _Launch(SimpleNamespace(get_data=asked), platform).set_id_token_expiration(life)
        launch.set_user_data(subject, [ROLE + member["roles"][0]], member["name"], member["email"])
        launch.set_launch_context_claim("7", context_title="Sample course")
        launch.set_nrps(f"{self.url}/members")
        launch.set_ags(f"{self.url}/columns", self.columns.get("1", {}).get("id"), False)
        if pick:
            launch.set_dl(f"{self.url}/picked", extra_data={"sample": "data"})
        else:
            launch.set_resource_link_claim("1")
            launch.set_custom_parameters_claim({"quiz": quiz})
        launch.set_extra_claims(
            {
                f"{CLAIM}lis": {"person_sourcedid": member["lis_person_sourcedid"]},
                f"{CLAIM}ext": {"user_username": member["ext_user_username"]},
                f"{CLAIM}tool_platform": {"product_family_code": "moodle"},
                **dict(claims),
            }
        )
        return launch.lti_launch()

    def _app(self):
        app = Flask(__name__)

        @app.before_request
        def note():
            self.calls.append(request.path)
            return self.fault(request)

        @app.get("/configuration")
        def configuration():
            return self.values | {"registration_endpoint": f"{self.url}/register"}

        @app.post("/register")
        def register():
            assert request.authorization.token == "sample-token"
            self.description = request.json
            self.install(request.json["initiate_login_uri"], request.json["redirect_uris"][0])
            return {"client_id": "client-1"}

        @app.get("/keys")
        def keys():
            return _Platform(registration=self.registration).get_jwks()

        @app.post("/token")
        def token():
            try:
                granted = self.platform.get_access_token(request.form)
            except (LtiException, jwt.PyJWTError) as error:
                return str(error), 401
            # As text/html, like Moodle.
            return jsonify(granted).data

        @app.get("/members")
        def members():
            assert "membershipcontainer" in request.headers["Accept"]
            service = self._service(_Roster, "members")
            reply = service.handle_resp(service.handle_get_members)
            following = (reply.result or {}).pop("next", None)
            link = {"Link": generate_next_link(following)} if following else {}
            return jsonify(reply.result), reply.code, link

        @app.get("/columns")
        def columns():
            service = self._service(_Gradebook, "columns")
            return service.handle_resp(service.handle_get_lineitems).result["content"]

        @app.post("/columns/<name>/scores")
        def scores(name):
            assert request.content_type == "application/vnd.ims.lis.v1.score+json"
            if name not in self.columns or request.args["type_id"] != "6":
                return "No such column", 404
            service = self._service(_Gradebook, "columns")
            reply = service.handle_resp(service.handle_update_score, line_item_id=name)
            return reply.message, reply.code

        return app

    def _service(self, kind, path):
        query = {name: int(value) for name, value in request.args.items()}
        body = request.get_json(silent=True)
        sent = SimpleNamespace(
            method=request.method, headers=request.headers, get_data=query, json=body
        )
        service = kind(sent, _Platform(registration=self.registration), f"{self.url}/{path}")
        service.lms = self
        if kind is _Gradebook:
            # Or it takes only the scope that can also write columns.
            service.ags.allow_creating_lineitems = False
        return service
