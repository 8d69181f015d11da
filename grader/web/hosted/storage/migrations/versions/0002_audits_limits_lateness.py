"""The first audit's doubts, rate limits that all servers share, and each attempt's late rule."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "doubts",
        sa.Column("key", sa.Integer(), nullable=False),
        sa.Column("exercise", sa.Text(), nullable=False),
        sa.Column("message", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("key", name=op.f("pk_doubts")),
    )
    op.create_table(
        "request_counts",
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("ends", sa.Double(), nullable=False),
        sa.Column("requests", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("digest", "ends", name=op.f("pk_request_counts")),
    )
    op.add_column("publications", sa.Column("audit_at", sa.Double(), nullable=True))
    # The attempts that exist by now keep the rule that they were graded by.
    op.add_column(
        "attempts",
        sa.Column("late_by_exercise", sa.Boolean(), nullable=False, server_default=sa.true()),
    )
