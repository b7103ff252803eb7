// What is typed in a [data-draft] form outlasts another form's submission, and a refusal of its own.

export function keepDrafts() {
  if (!document.querySelector("form[data-draft]")) return;
  const sent = sessionStorage.getItem("sent");
  sessionStorage.removeItem("sent");
  if (new URLSearchParams(location.search).has("done")) sessionStorage.removeItem(sent);

  for (const form of document.querySelectorAll("form[data-draft]")) {
    const key = `draft ${form.action}`;
    const fields = [...form.querySelectorAll("input:not([type=hidden]), textarea, select")];
    const held = (field) => (field.type === "checkbox" ? "checked" : "value");
    const showUnsaved = () => form.querySelector("[data-unsaved]")?.removeAttribute("hidden");
    const draft = JSON.parse(sessionStorage.getItem(key));
    if (draft) {
      fields.forEach((field, at) => (field[held(field)] = draft[at]));
      showUnsaved();
    }
    form.addEventListener("input", () => {
      sessionStorage.setItem(key, JSON.stringify(fields.map((field) => field[held(field)])));
      showUnsaved();
    });
    form.addEventListener("submit", () => sessionStorage.setItem("sent", key));
  }
}
