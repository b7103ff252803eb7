"""What a person can see and reach in the window, with no scrolling."""

from tests.web.browser import LAPTOP, PHONE

FAULTS = """([selector, finger]) => {
    const faults = [];
    for (const part of document.querySelectorAll(selector)) {
        if (!part.checkVisibility({visibilityProperty: true})) continue;
        const isCard = part.matches('.spot');
        const box = (isCard ? part.firstChild : part).getBoundingClientRect();
        if (!box.width) continue;
        const name = isCard ? `${part.dataset.zone} ${part.dataset.code}` : part.textContent;
        // A card may lie under others of its zone, but nothing else may cover anything.
        const home = isCard ? part.closest('.zone') : part;
        const [xs, ys] = [[box.left + 5, box.right - 5], [box.top + 5, box.bottom - 5]];
        const over = xs.flatMap(x => ys.map(y => document.elementFromPoint(x, y)));
        if (over.some(each => !home.contains(each) && !each?.matches('.shield')))
            faults.push(`${name} is covered or off the screen`);
        if (!isCard && part.scrollWidth > part.clientWidth + 1) faults.push(`${name} is cut off`);
        if (isCard && part.matches('.playable') && part.offsetWidth < finger)
            faults.push(`${name} is only ${part.offsetWidth} px wide`);
    }
    return faults;
}"""
ON_A_TABLE = (
    ".spot:not(.vacant, .under, .stack *), .stack .spot:last-child, .zone > .label, .facts > div, "
    "#prompt, #caption, #remark, #ability, #buttons > *, .transport :is(button, small)"
)
FINGER_PIXELS = 28


def layout_faults(page, selector=ON_A_TABLE):
    return page.evaluate(FAULTS, [selector, FINGER_PIXELS])


def assert_laid_out(page, selector=ON_A_TABLE):
    """On a laptop and on a phone, starting with whichever the page is on."""
    sizes = [PHONE, LAPTOP] if page.viewport_size == PHONE else [LAPTOP, PHONE]
    for size in sizes:
        if size != page.viewport_size:
            page.set_viewport_size(size)
            page.evaluate("new Promise(go => requestAnimationFrame(() => setTimeout(go)))")
        faults = layout_faults(page, selector)
        assert not faults, f"{faults} at {size}"
