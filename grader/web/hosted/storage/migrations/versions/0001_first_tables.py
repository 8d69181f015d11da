"""The first tables."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "course_files",
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("content", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("digest", name=op.f("pk_course_files")),
    )
    op.create_table(
        "invitations",
        sa.Column("digest", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("digest", name=op.f("pk_invitations")),
    )
    op.create_table(
        "lms_invitations",
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("site", sa.Text(), nullable=False),
        sa.Column("expires", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("digest", name=op.f("pk_lms_invitations")),
    )
    op.create_table(
        "lms_keys",
        sa.Column("key", sa.Integer(), nullable=False),
        sa.Column("pem", sa.Text(), nullable=False),
        sa.Column("retires", sa.Double(), nullable=True),
        sa.PrimaryKeyConstraint("key", name=op.f("pk_lms_keys")),
    )
    op.create_table(
        "lms_platforms",
        sa.Column("key", sa.Integer(), nullable=False),
        sa.Column("registration", sa.Text(), nullable=False),
        sa.Column("approved", sa.Boolean(), nullable=False),
        sa.Column("key_set", sa.Text(), nullable=False),
        sa.Column("keys_read", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("key", name=op.f("pk_lms_platforms")),
    )
    op.create_table(
        "people",
        sa.Column("key", sa.Integer(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("folded", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("email", sa.Text(), nullable=False),
        sa.Column("words", sa.Text(), nullable=False),
        sa.Column("role", sa.Text(), nullable=False),
        sa.Column("active", sa.Boolean(), nullable=False),
        sa.Column("changes", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("key", name=op.f("pk_people")),
        sa.UniqueConstraint("folded", name=op.f("uq_people_folded")),
    )
    op.create_index(op.f("ix_people_email"), "people", ["email"], unique=False)
    op.create_index(
        op.f("ix_people_role_active_folded"), "people", ["role", "active", "folded"], unique=False
    )
    op.create_table(
        "review_claims",
        sa.Column("holder", sa.Text(), nullable=False),
        sa.Column("quiz", sa.Text(), nullable=False),
        sa.Column("topic", sa.Text(), nullable=False),
        sa.Column("claimed", sa.Text(), nullable=False),
        sa.Column("until", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("holder", name=op.f("pk_review_claims")),
    )
    op.create_table(
        "review_states",
        sa.Column("quiz", sa.Text(), nullable=False),
        sa.Column("released", sa.Boolean(), nullable=False),
        sa.Column("regrades_closed", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("quiz", name=op.f("pk_review_states")),
    )
    op.create_table(
        "rubric_points",
        sa.Column("quiz", sa.Text(), nullable=False),
        sa.Column("part", sa.Text(), nullable=False),
        sa.Column("criterion", sa.Text(), nullable=False),
        sa.Column("published", sa.Double(), nullable=False),
        sa.Column("points", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("quiz", "part", "criterion", name=op.f("pk_rubric_points")),
    )
    op.create_table(
        "settings",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("value", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("name", name=op.f("pk_settings")),
    )
    op.create_table(
        "allowances",
        sa.Column("person", sa.Integer(), nullable=False),
        sa.Column("quiz", sa.Text(), nullable=False),
        sa.Column("due", sa.Double(), nullable=True),
        sa.Column("extra_seconds", sa.Double(), nullable=False),
        sa.Column("extra_tries", sa.Integer(), nullable=False),
        sa.Column("score", sa.Double(), nullable=True),
        sa.Column("excused", sa.Boolean(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["person"], ["people.key"], name=op.f("fk_allowances_person")),
        sa.PrimaryKeyConstraint("person", "quiz", name=op.f("pk_allowances")),
    )
    op.create_index(op.f("ix_allowances_quiz_due"), "allowances", ["quiz", "due"], unique=False)
    op.create_table(
        "attempts",
        sa.Column("key", sa.Integer(), nullable=False),
        sa.Column("person", sa.Integer(), nullable=False),
        sa.Column("quiz", sa.Text(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("trial", sa.Boolean(), nullable=False),
        sa.Column("exercises", sa.Text(), nullable=False),
        sa.Column("generation", sa.Integer(), nullable=False),
        sa.Column("started", sa.Double(), nullable=False),
        sa.Column("closes", sa.Double(), nullable=True),
        sa.Column("ended", sa.Double(), nullable=True),
        sa.Column("handed_in", sa.Boolean(), nullable=False),
        sa.Column("work", sa.Text(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("claimed_until", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(["person"], ["people.key"], name=op.f("fk_attempts_person")),
        sa.PrimaryKeyConstraint("key", name=op.f("pk_attempts")),
        sa.UniqueConstraint(
            "person", "quiz", "trial", "number", name=op.f("uq_attempts_person_quiz_trial_number")
        ),
    )
    op.create_index(op.f("ix_attempts_closes"), "attempts", ["closes"], unique=False)
    op.create_index(
        op.f("ix_attempts_quiz_generation"), "attempts", ["quiz", "generation"], unique=False
    )
    op.create_index(
        op.f("ix_attempts_quiz_trial_ended"), "attempts", ["quiz", "trial", "ended"], unique=False
    )
    op.create_table(
        "grade_log",
        sa.Column("key", sa.Integer(), nullable=False),
        sa.Column("person", sa.Integer(), nullable=False),
        sa.Column("quiz", sa.Text(), nullable=False),
        sa.Column("before", sa.Double(), nullable=True),
        sa.Column("after", sa.Double(), nullable=True),
        sa.Column("standing", sa.Text(), nullable=False),
        sa.Column("author", sa.Integer(), nullable=True),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("made", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(["author"], ["people.key"], name=op.f("fk_grade_log_author")),
        sa.ForeignKeyConstraint(["person"], ["people.key"], name=op.f("fk_grade_log_person")),
        sa.PrimaryKeyConstraint("key", name=op.f("pk_grade_log")),
    )
    op.create_index(op.f("ix_grade_log_person_key"), "grade_log", ["person", "key"], unique=False)
    op.create_index(op.f("ix_grade_log_quiz_key"), "grade_log", ["quiz", "key"], unique=False)
    op.create_table(
        "grades",
        sa.Column("person", sa.Integer(), nullable=False),
        sa.Column("quiz", sa.Text(), nullable=False),
        sa.Column("standing", sa.Text(), nullable=False),
        sa.Column("score", sa.Double(), nullable=True),
        sa.Column("score_so_far", sa.Double(), nullable=True),
        sa.Column("max_score", sa.Double(), nullable=False),
        sa.Column("running", sa.Boolean(), nullable=False),
        sa.Column("record", sa.Text(), nullable=False),
        sa.Column("changed", sa.Double(), nullable=False),
        sa.Column("unsent", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["person"], ["people.key"], name=op.f("fk_grades_person")),
        sa.PrimaryKeyConstraint("person", "quiz", name=op.f("pk_grades")),
    )
    op.create_index(op.f("ix_grades_quiz_changed"), "grades", ["quiz", "changed"], unique=False)
    op.create_index(op.f("ix_grades_quiz_standing"), "grades", ["quiz", "standing"], unique=False)
    op.create_index(op.f("ix_grades_quiz_unsent"), "grades", ["quiz", "unsent"], unique=False)
    op.create_table(
        "lms_courses",
        sa.Column("key", sa.Integer(), nullable=False),
        sa.Column("platform", sa.Integer(), nullable=False),
        sa.Column("deployment", sa.Text(), nullable=False),
        sa.Column("context", sa.Text(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("family", sa.Text(), nullable=False),
        sa.Column("teacher", sa.Text(), nullable=False),
        sa.Column("bound", sa.Boolean(), nullable=False),
        sa.Column("match", sa.Text(), nullable=False),
        sa.Column("sites", sa.Text(), nullable=False),
        sa.Column("roster_url", sa.Text(), nullable=False),
        sa.Column("columns_url", sa.Text(), nullable=False),
        sa.Column("synced", sa.Double(), nullable=True),
        sa.Column("sync_at", sa.Double(), nullable=False),
        sa.Column("problem", sa.Text(), nullable=False),
        sa.Column("send_at", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["platform"],
            ["lms_platforms.key"],
            name=op.f("fk_lms_courses_platform"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("key", name=op.f("pk_lms_courses")),
        sa.UniqueConstraint(
            "platform",
            "deployment",
            "context",
            name=op.f("uq_lms_courses_platform_deployment_context"),
        ),
    )
    op.create_table(
        "publications",
        sa.Column("key", sa.Integer(), nullable=False),
        sa.Column("version", sa.Text(), nullable=False),
        sa.Column("files", sa.Text(), nullable=False),
        sa.Column("author", sa.Integer(), nullable=True),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("made", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(["author"], ["people.key"], name=op.f("fk_publications_author")),
        sa.PrimaryKeyConstraint("key", name=op.f("pk_publications")),
    )
    op.create_index(op.f("ix_publications_version"), "publications", ["version"], unique=False)
    op.create_table(
        "quiz_states",
        sa.Column("quiz", sa.Text(), nullable=False),
        sa.Column("state", sa.Text(), nullable=True),
        sa.Column("since", sa.Double(), nullable=True),
        sa.Column("generation", sa.Integer(), nullable=False),
        sa.Column("author", sa.Integer(), nullable=True),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["author"], ["people.key"], name=op.f("fk_quiz_states_author")),
        sa.PrimaryKeyConstraint("quiz", name=op.f("pk_quiz_states")),
    )
    op.create_table(
        "tokens",
        sa.Column("key", sa.Integer(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("person", sa.Integer(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("label", sa.Text(), nullable=False),
        sa.Column("created", sa.Double(), nullable=False),
        sa.Column("expires", sa.Double(), nullable=True),
        sa.ForeignKeyConstraint(["person"], ["people.key"], name=op.f("fk_tokens_person")),
        sa.PrimaryKeyConstraint("key", name=op.f("pk_tokens")),
        sa.UniqueConstraint("digest", name=op.f("uq_tokens_digest")),
    )
    op.create_index(op.f("ix_tokens_person"), "tokens", ["person"], unique=False)
    op.create_table(
        "attachments",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("attempt", sa.Integer(), nullable=False),
        sa.Column("size", sa.Integer(), nullable=False),
        sa.Column("made", sa.Double(), nullable=False),
        sa.Column("content", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["attempt"], ["attempts.key"], name=op.f("fk_attachments_attempt"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("name", name=op.f("pk_attachments")),
    )
    op.create_index(op.f("ix_attachments_attempt"), "attachments", ["attempt"], unique=False)
    op.create_table(
        "lms_columns",
        sa.Column("key", sa.Integer(), nullable=False),
        sa.Column("course", sa.Integer(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("quiz", sa.Text(), nullable=False),
        sa.Column("released", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["course"], ["lms_courses.key"], name=op.f("fk_lms_columns_course"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("key", name=op.f("pk_lms_columns")),
        sa.UniqueConstraint("course", "url", name=op.f("uq_lms_columns_course_url")),
    )
    op.create_table(
        "lms_launches",
        sa.Column("nonce", sa.Text(), nullable=False),
        sa.Column("expires", sa.Double(), nullable=False),
        sa.Column("ticket", sa.Text(), nullable=True),
        sa.Column("course", sa.Integer(), nullable=True),
        sa.Column("person", sa.Integer(), nullable=True),
        sa.Column("launch", sa.Text(), nullable=True),
        sa.Column("used", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["course"], ["lms_courses.key"], name=op.f("fk_lms_launches_course"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["person"], ["people.key"], name=op.f("fk_lms_launches_person")),
        sa.PrimaryKeyConstraint("nonce", name=op.f("pk_lms_launches")),
        sa.UniqueConstraint("ticket", name=op.f("uq_lms_launches_ticket")),
    )
    op.create_index(op.f("ix_lms_launches_expires"), "lms_launches", ["expires"], unique=False)
    op.create_table(
        "lms_members",
        sa.Column("course", sa.Integer(), nullable=False),
        sa.Column("subject", sa.Text(), nullable=False),
        sa.Column("person", sa.Integer(), nullable=True),
        sa.Column("problem", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("claimed", sa.Text(), nullable=False),
        sa.Column("folded", sa.Text(), nullable=False),
        sa.Column("listed", sa.Text(), nullable=True),
        sa.Column("launched", sa.Text(), nullable=True),
        sa.Column("role", sa.Text(), nullable=True),
        sa.Column("active", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["course"], ["lms_courses.key"], name=op.f("fk_lms_members_course"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["person"], ["people.key"], name=op.f("fk_lms_members_person")),
        sa.PrimaryKeyConstraint("course", "subject", name=op.f("pk_lms_members")),
    )
    op.create_index(op.f("ix_lms_members_folded"), "lms_members", ["folded"], unique=False)
    op.create_index(op.f("ix_lms_members_person"), "lms_members", ["person"], unique=False)
    op.create_table(
        "tries",
        sa.Column("key", sa.Integer(), nullable=False),
        sa.Column("attempt", sa.Integer(), nullable=False),
        sa.Column("exercise", sa.Text(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("made", sa.Double(), nullable=False),
        sa.Column("version", sa.Text(), nullable=False),
        sa.Column("texts", sa.Text(), nullable=False),
        sa.Column("marks", sa.Text(), nullable=True),
        sa.Column("hand_marks", sa.Text(), nullable=False),
        sa.Column("queue_at", sa.Double(), nullable=True),
        sa.Column("outdone", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["attempt"], ["attempts.key"], name=op.f("fk_tries_attempt"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("key", name=op.f("pk_tries")),
        sa.UniqueConstraint(
            "attempt", "exercise", "number", name=op.f("uq_tries_attempt_exercise_number")
        ),
    )
    op.create_index(op.f("ix_tries_attempt_outdone"), "tries", ["attempt", "outdone"], unique=False)
    op.create_index(op.f("ix_tries_queue_at"), "tries", ["queue_at"], unique=False)
    op.create_table(
        "lms_scores",
        sa.Column("target", sa.Integer(), nullable=False),
        sa.Column("person", sa.Integer(), nullable=False),
        sa.Column("due", sa.Double(), nullable=True),
        sa.Column("changes", sa.Integer(), nullable=False),
        sa.Column("sent", sa.Text(), nullable=True),
        sa.Column("again", sa.Boolean(), nullable=False),
        sa.Column("stamp", sa.Double(), nullable=False),
        sa.Column("failures", sa.Integer(), nullable=False),
        sa.Column("problem", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["person"], ["people.key"], name=op.f("fk_lms_scores_person")),
        sa.ForeignKeyConstraint(
            ["target"], ["lms_columns.key"], name=op.f("fk_lms_scores_target"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("target", "person", name=op.f("pk_lms_scores")),
    )
    op.create_index(op.f("ix_lms_scores_due"), "lms_scores", ["due"], unique=False)
    op.create_table(
        "review_items",
        sa.Column("key", sa.Integer(), nullable=False),
        sa.Column("person", sa.Integer(), nullable=False),
        sa.Column("quiz", sa.Text(), nullable=False),
        sa.Column("made", sa.Integer(), nullable=False),
        sa.Column("part", sa.Text(), nullable=False),
        sa.Column("max_score", sa.Double(), nullable=False),
        sa.Column("same", sa.Text(), nullable=False),
        sa.Column("request", sa.Text(), nullable=False),
        sa.Column("decision", sa.Text(), nullable=True),
        sa.Column("released", sa.Text(), nullable=True),
        sa.Column("unapplied", sa.Boolean(), nullable=False),
        sa.Column("replaced", sa.Boolean(), nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("author", sa.Integer(), nullable=True),
        sa.Column("action", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["author"], ["people.key"], name=op.f("fk_review_items_author")),
        sa.ForeignKeyConstraint(
            ["made"], ["tries.key"], name=op.f("fk_review_items_made"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["person"], ["people.key"], name=op.f("fk_review_items_person")),
        sa.PrimaryKeyConstraint("key", name=op.f("pk_review_items")),
    )
    op.create_index(
        op.f("ix_review_items_person_quiz"), "review_items", ["person", "quiz"], unique=False
    )
    op.create_index(
        op.f("ix_review_items_quiz_part"), "review_items", ["quiz", "part"], unique=False
    )
    op.create_index(op.f("ix_review_items_same"), "review_items", ["same"], unique=False)
    op.create_index(op.f("ix_review_items_unapplied"), "review_items", ["unapplied"], unique=False)
