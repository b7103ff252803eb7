"""Changes who is in which team, and says what that does to bots, logs, tokens and entries."""

from collections import defaultdict

from sqlmodel import Session, col, delete, select, update

from cardarena.text import one_line
from cardarena_services.db.database import take_lock
from cardarena_services.features.accounts import owners
from cardarena_services.features.accounts.invites import INVITES_LOCK, new_code
from cardarena_services.features.accounts.members import members_of
from cardarena_services.features.accounts.models import Invite, Member, Owner
from cardarena_services.features.bots.models import Bot, BotVersion
from cardarena_services.features.bots.own_bots import bots_of, retire_all
from cardarena_services.features.names import name_key
from cardarena_services.features.refusals import NotNow
from cardarena_services.features.seasons.models import (
    EntryChoice,
    Extension,
    FrozenEntry,
    Season,
    SeasonEntry,
)


class Regrouping:
    """What becomes of a team that people leave is decided by `finish`, once all have moved."""

    def __init__(self, session: Session) -> None:
        take_lock(session, INVITES_LOCK)
        self._session, self._correcting = session, False
        self._closed = list(session.exec(select(Season.id).where(Season.status == "closed")))
        self._gone_to: dict[int, set[int]] = defaultdict(set)
        """The owners that people have left, each with those that they joined."""
        self.said: list[str] = []

    def team_called(self, text: str) -> str:
        """The roster's words for it. Someone who was alone becomes a team when another joins."""
        text = one_line(text, 120)
        for label in self._session.exec(select(Invite.team).distinct()).all():
            if label.casefold() == text.casefold():
                return label
        if owners.find_owner(self._session, text):
            owner = owners.owner_named(self._session, text)
            owner.team = owner.team or owner.name
            own = update(Invite).where(col(Invite.owner_id) == owner.id)
            self._session.exec(own.values(team=owner.team))
            return owner.team
        if text:
            self.said.append(f"{text} is a new team.")
        return text

    def move(self, invite: Invite, team: str, *, correcting: bool = False) -> None:
        """Closed seasons' marks stay as they are, unless it corrects a mistake."""
        if team.casefold() == invite.team.casefold():
            raise NotNow(f"{invite.invitee} is already in {team or 'no team'}")
        self._correcting = correcting
        self._keep_marks(invite)
        way = f"from {invite.team or 'no team'} to {team or 'no team'}"
        self.said.append(f"{invite.invitee} moves {way}.")
        self._leave(invite)
        invite.team = team
        if member := self._member(invite):
            self._join(invite, member)
        else:
            self.said.append("They have not signed up, and keep their code.")
        if self._closed:
            self.said.append(f"Their marks in closed seasons {'follow' if correcting else 'stay'}.")

    def link(self, invite: Invite, member: Member) -> None:
        owner = self._session.get_one(Owner, member.owner_id)
        if other := self._session.exec(select(Invite).where(Invite.member_id == member.id)).first():
            raise NotNow(f"the token of {member.name} belongs to {other.invitee}")
        if invite.member_id or invite.owner_id not in (None, owner.id):
            raise NotNow(f"{invite.invitee} has already signed up: cancel their code first")
        self._correcting, invite.past, invite.team = True, None, invite.team or owner.team
        invite.owner_id, invite.member_id = owner.id, member.id
        self.said.append(f"{member.name} is {invite.invitee}, in all marks. Their code is spent.")
        if invite.team.casefold() == owner.team.casefold():
            self.said.append("No bot, log, token or entry changes.")
        else:
            self._leave(invite)
            self._join(invite, member)

    def remove(self, invite: Invite) -> None:
        self.said.append(f"{invite.invitee} leaves the roster and all marks, and their code ends.")
        self._leave(invite)
        self._end_sign_up(invite)
        self._session.delete(invite)

    def cancel_code(self, invite: Invite) -> None:
        self.said.append(f"The code of {invite.invitee} ends, and they get a new one.")
        if invite.owner_id:
            self._keep_marks(invite)
            self._leave(invite)
        self._end_sign_up(invite)
        invite.code = new_code()

    def finish(self) -> str:
        """Gives all that was done, in words."""
        for owner_id, joined in self._gone_to.items():
            owner = self._session.get_one(Owner, owner_id)
            if members_of(self._session, owner) or self._invites_of(owner):
                self.said.append(f"{owner.name} keeps its bots, logs and entry.")
                continue
            owner.team = ""
            heir = self._session.get_one(Owner, min(joined)) if len(joined) == 1 else None
            if not bots_of(self._session, owner):
                continue
            if heir and not owner.banned and not bots_of(self._session, heir):
                self._hand_over(owner, heir)
                fate = f"its bots, logs and entry go to {heir.name}"
            else:
                retire_all(self._session, owner, "nobody is left in its team")
                for kept in (EntryChoice, FrozenEntry):
                    self._session.exec(delete(kept).where(col(kept.owner_id) == owner.id))
                fate = "its bots are retired, it enters no more finals, and only you see its logs"
            self.said.append(f"Nobody is left in {owner.name}, so {fate}.")
        return " ".join(self.said)

    def _member(self, invite: Invite) -> Member | None:
        if invite.owner_id and not invite.member_id:
            raise NotNow(
                f"it is not known which of the team’s tokens belongs to {invite.invitee}: "
                "link them to it first (`admin link`)"
            )
        return self._session.get_one(Member, invite.member_id) if invite.member_id else None

    def _owner_id(self, invite: Invite) -> int | None:
        team = owners.owners_by_team(self._session).get(invite.team.casefold())
        return invite.owner_id or (team.id if team else None)

    def _invites_of(self, owner: Owner) -> list[Invite]:
        everyone = self._session.exec(select(Invite).where(Invite.team != ""))
        return [each for each in everyone if each.team.casefold() == owner.team.casefold()]

    def _leave(self, invite: Invite) -> None:
        if owner_id := self._owner_id(invite):
            self._gone_to.setdefault(owner_id, set())

    def _join(self, invite: Invite, member: Member) -> None:
        session, old = self._session, self._session.get_one(Owner, member.owner_id)
        make = owners.owner_for_team if invite.team else owners.new_owner_like
        new = make(session, invite.team or member.name)
        taken = {each.name_key for each in members_of(session, new)}
        member.name = next(at for at in owners.names_like(member.name) if name_key(at) not in taken)
        member.name_key, member.submit_token_hash = name_key(member.name), None
        member.owner_id = invite.owner_id = new.id
        self._gone_to[old.id].add(new.id)
        self.said.append(
            f"Their token opens the bots, logs and entry of {new.name}{' (banned)' * new.banned} "
            f"in place of those of {old.name}. Any token of theirs for a build server ends, and "
            "any bot that they have connected is cut off."
        )

    def _end_sign_up(self, invite: Invite) -> None:
        if member := self._member(invite):
            invite.owner_id = invite.member_id = None
            self._session.flush()
            self._session.delete(member)
            self.said.append(f"The tokens of {member.name}, who signed up with it, end too.")

    def _keep_marks(self, invite: Invite) -> None:
        if self._correcting:
            invite.past = None
        elif self._closed:
            own = select(SeasonEntry.season_id, SeasonEntry.version_id).join(BotVersion).join(Bot)
            own = own.where(Bot.owner_id == self._owner_id(invite))
            entries = dict(self._session.exec(own).all())
            until_now = {str(at): (invite.team, entries.get(at)) for at in self._closed}
            invite.past = until_now | (invite.past or {})

    def _hand_over(self, owner: Owner, heir: Owner) -> None:
        for invite in () if self._correcting else self._invites_of(heir):
            self._keep_marks(invite)
        for _, bot in bots_of(self._session, owner):
            bot.owner_id = heir.id
        for kept in (EntryChoice, FrozenEntry, Extension):
            heirs = self._session.exec(select(kept.season_id).where(kept.owner_id == heir.id)).all()
            own = col(kept.owner_id) == owner.id, col(kept.season_id).not_in(heirs)
            self._session.exec(update(kept).where(*own).values(owner_id=heir.id))
