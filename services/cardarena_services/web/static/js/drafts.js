// What is typed in a [data-draft] form outlasts another form's submission, and a refusal of its own.
// Not a module, so that it is listening before there is a field to type in.
{
  const keyOf = (form) => `draft ${form.action}`;
  const fieldsOf = (form) => [...form.querySelectorAll("input:not([type=hidden]), textarea, select")];
  const held = (field) => (field.type === "checkbox" ? "checked" : "value");
  const showUnsaved = (form) => form.querySelector("[data-unsaved]")?.removeAttribute("hidden");

  const restore = () => {
    for (const form of document.querySelectorAll("form[data-draft]")) {
      const draft = JSON.parse(sessionStorage.getItem(keyOf(form)));
      if (!draft) continue;
      fieldsOf(form).forEach((field, at) => (field[held(field)] = draft[at]));
      showUnsaved(form);
    }
  };

  const sent = sessionStorage.getItem("sent");
  sessionStorage.removeItem("sent");
  if (new URLSearchParams(location.search).has("done")) sessionStorage.removeItem(sent);

  // The first change of state comes when the page is parsed, before any module has run.
  document.addEventListener("readystatechange", restore, { once: true });
  document.addEventListener("input", ({ target: { form } }) => {
    if (!form?.matches("[data-draft]")) return;
    sessionStorage.setItem(keyOf(form), JSON.stringify(fieldsOf(form).map((field) => field[held(field)])));
    showUnsaved(form);
  });
  document.addEventListener("submit", ({ target: form }) => {
    if (form.matches("[data-draft]")) sessionStorage.setItem("sent", keyOf(form));
  });
}
