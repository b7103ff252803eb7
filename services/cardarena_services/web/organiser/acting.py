"""What the organiser's routes share: who is calling, asking first, and saying what was done."""

from collections.abc import Callable
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import Depends, Form, HTTPException, Request, Response
from fastapi.responses import RedirectResponse

from cardarena.errors import BadInput
from cardarena.text import one_line
from cardarena_services.features.organising.models import LoggedAction
from cardarena_services.features.organising.organiser import Action, Done, Organiser
from cardarena_services.features.refusals import NotNow, Unauthenticated
from cardarena_services.web.rendering import REFUSAL_COOKIE, render
from cardarena_services.web.site import Arena, Number, Site, saved_as

_REFUSAL_SECONDS = 60


class Visit:
    def __init__(
        self, request: Request, organiser: Organiser, form: dict[str, str], done: int | None
    ) -> None:
        self.organiser, self.database = organiser, organiser.database
        self._request, self._form, self._logged_id = request, form, done
        self._site: Arena = request.app.state.arena

    def page(self, template: str, **values: Any) -> Response:
        with self.database.reading() as session:
            logged = self._logged_id and session.get(LoggedAction, self._logged_id)
        return render(self._request, template, 200, **values, logged=logged)

    def act(self, back: str, action: Callable[[], Done], question: str = "") -> Response:
        """One with a `question` is done only when the form comes back with the answer."""
        if question and self._form.get("sure") != "yes":
            return self._ask(back, question, "This cannot be undone.")
        try:
            done = action()
        except (BadInput, NotNow) as refusal:
            return self._refuse(back, refusal)
        if done.token:
            return self._site.to_new_token(back, done.text, done.token)
        return RedirectResponse(f"{back}?done={done.logged_id}", 303)

    def act_foreseen(self, back: str, action: Action, question: str, then: str = "") -> Response:
        """Asks first, with all that it would do. It ends at `then` if `back` will be gone."""
        try:
            foreseen = self.organiser.foresee(action)
        except (BadInput, NotNow) as refusal:
            return self._refuse(back, refusal)
        if self._form.get("sure") != "yes":
            return self._ask(back, question, foreseen)
        return self.act(then or back, lambda: action(self.organiser))

    def _ask(self, back: str, question: str, about: str) -> Response:
        asked = {"question": question, "about": about}
        return self.page("organiser/confirm", **asked, form=self._form, back=back)

    def _refuse(self, back: str, refusal: Exception) -> Response:
        """In a cookie, so that no link can put words on the organiser's page."""
        response = RedirectResponse(f"{back}?refused=1", 303)
        words = quote(one_line(str(refusal), 400))
        self._site.set_cookie(response, REFUSAL_COOKIE, words, _REFUSAL_SECONDS)
        return response


async def _visit(request: Request, site: Site, done: Number = None) -> Visit:
    if not (name := site.organiser_of(request)):
        if request.method == "GET":
            raise HTTPException(303, "sign in first", {"Location": "/organiser/sign-in"})
        raise Unauthenticated("only the organiser may do that")
    form = {key: value for key, value in (await request.form()).items() if isinstance(value, str)}
    return Visit(request, Organiser(site.database, name), form, done)


Switch = Annotated[bool, Form()]
Visiting = Annotated[Visit, Depends(_visit)]


def csv_download(text: str, name: str) -> Response:
    """With the mark by which Excel knows UTF-8."""
    return Response(text.encode("utf-8-sig"), headers=saved_as(name), media_type="text/csv")
