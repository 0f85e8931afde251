"""The tables as they are today. A change here needs a migration, and so does a change to `Exchange`."""

from sqlalchemy import Column, DateTime, ForeignKey, Integer, LargeBinary, MetaData, String, Table, Text

metadata = MetaData()

conversations = Table(
    "conversations",
    metadata,
    Column("id", String(32), primary_key=True),
    Column("title", Text, nullable=False),
    Column("updated_at", DateTime, nullable=False),  # UTC
)
exchanges = Table(
    "exchanges",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("conversation_id", ForeignKey("conversations.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("said_at", DateTime, nullable=False),  # UTC
    Column("json", Text, nullable=False),
    Column("photo_id", String(32)),
    Column("jpeg", LargeBinary),
)
