// A form asks its [data-confirm] question, and is sent once.
// Not a module, so that it is listening before there is a button to press.
{
  const REPEAT_MS = 2000;
  let submittedAt = -Infinity;

  document.addEventListener("submit", (event) => {
    const question = event.target.dataset.confirm;
    if (event.defaultPrevented) return;
    // A second press must not repeat what the first is still doing, such as signing up.
    if (performance.now() - submittedAt < REPEAT_MS || (question && !confirm(question))) event.preventDefault();
    else submittedAt = performance.now();
  });
}
