"""The schema of release 1.1: digests, and a record of who has been sent each proposal and remark."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("addresses", sa.Column("digest", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.create_table(
        "deliveries",
        sa.Column("item", sa.Text(), nullable=False),
        sa.Column("day", sa.BigInteger(), nullable=False),
        sa.Column("people", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("item"),
    )
    op.create_table(
        "sent",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), autoincrement=False, nullable=False),
        *(sa.Column(name, sa.Text(), nullable=False) for name in ("recipient", "message_id", "subject")),
        sa.Column("priority", sa.BigInteger(), nullable=False),
        *(sa.Column(name, sa.Double(), nullable=False) for name in ("queued_at", "sent_at")),
        sa.Column("raw", sa.LargeBinary()),
        sa.PrimaryKeyConstraint("id"),
    )
    # Those who joined under release 1.0 never asked for more mail. A new game has no rows for these to change.
    op.execute("UPDATE addresses SET digest = TRUE WHERE person_id IS NOT NULL")
    op.execute("""INSERT INTO bookmarks (name, value) SELECT 'upgraded', '"1.0.0"' FROM head""")
