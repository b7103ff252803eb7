"""The organiser's announcements, and the log of their actions."""

from datetime import datetime

from sqlmodel import Field, SQLModel

from cardarena_services.db.columns import serial, timestamp


class Announcement(SQLModel, table=True):
    id: int = serial()
    text: str
    """In Markdown."""
    made_at: datetime = timestamp()


class LoggedAction(SQLModel, table=True):
    """One line of the log. It never holds a token or a code."""

    __tablename__ = "deed"

    id: int = serial()
    organiser: str
    text: str
    done_at: datetime = timestamp()


class SignIn(SQLModel, table=True):
    """An organiser's cookie works only while its row is here."""

    __tablename__ = "sign_in"

    key: str = Field(primary_key=True)
    organiser: str
    made_at: datetime = timestamp()
