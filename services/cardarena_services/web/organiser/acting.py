"""What the organiser's routes share: who is calling, asking first, and saying what was done."""

from collections.abc import Callable
from typing import Annotated, Any

from fastapi import Depends, HTTPException, Request, Response
from fastapi.responses import RedirectResponse

from cardarena_services.features.organising.desk import Desk, Done
from cardarena_services.features.organising.models import Deed
from cardarena_services.features.refusals import Unauthenticated
from cardarena_services.web.rendering import render
from cardarena_services.web.site import Number, Site


class Visit:
    def __init__(
        self, request: Request, desk: Desk, form: dict[str, str], done: int | None
    ) -> None:
        self.desk, self.database = desk, desk.database
        self._request, self._form, self._deed_id = request, form, done

    def page(self, template: str, **values: Any) -> Response:
        with self.database.reading() as session:
            deed = self._deed_id and session.get(Deed, self._deed_id)
        return render(self._request, template, 200, **values, deed=deed)

    def act(self, back: str, action: Callable[[], Done], question: str = "") -> Response:
        """One with a `question` is done only when the form comes back with the answer."""
        if question and self._form.get("sure") != "yes":
            return self.page("organiser/confirm", question=question, form=self._form, back=back)
        done = action()
        if done.token:
            return self.page("token", about=done.text, token=done.token, back=back)
        return RedirectResponse(f"{back}?done={done.deed_id}", 303)


async def _visit(request: Request, site: Site, done: Number = None) -> Visit:
    if not (name := site.organiser_of(request)):
        if request.method == "GET":
            raise HTTPException(303, "sign in first", {"Location": "/organiser/sign-in"})
        raise Unauthenticated("only the organiser may do that")
    form = {key: value for key, value in (await request.form()).items() if isinstance(value, str)}
    return Visit(request, Desk(site.database, name), form, done)


Organiser = Annotated[Visit, Depends(_visit)]


def csv_download(text: str, name: str) -> Response:
    """With the mark by which Excel knows UTF-8."""
    saved_as = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(text.encode("utf-8-sig"), headers=saved_as, media_type="text/csv")
