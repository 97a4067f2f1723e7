"""What a student does in JupyterLab, on the site or on their own computer."""

import json

RIGHT = "def shuffle_cols(x): return x[:, [0, 0, 2, 1]]"
WRONG = "def shuffle_cols(x): return x[:, [0, 0, 2, 2]]"


def current_panel(page):
    tab = page.locator("#jp-main-dock-panel .lm-TabBar-tab.lm-mod-current", has_text=".ipynb")
    return page.locator(f".jp-NotebookPanel[id='{tab.get_attribute('data-id')}']")


def cell_with(page, text):
    """Only the cells near the screen are drawn."""
    notebook = current_panel(page)
    found = notebook.locator(".jp-CodeCell", has_text=text).first
    notebook.locator(".jp-Cell:visible").first.wait_for()
    for step in range(200):
        if found.is_visible():
            break
        scroll = "panel.scrollBy(0, 700)" if step % 50 else "panel.scrollTo(0, 0)"
        notebook.locator(".jp-WindowedPanel-outer").evaluate(f"panel => {scroll}")
        page.wait_for_timeout(120)
    found.scroll_into_view_if_needed()
    return found


def type_in(page, text, replacement):
    cell_with(page, text).locator(".cm-content").click()
    page.keyboard.press("Control+a")
    page.keyboard.insert_text(replacement)


def run(page, text, replacement=None):
    cell = cell_with(page, text)
    cell.locator(".cm-content").click()
    if replacement:
        type_in(page, text, replacement)
    page.keyboard.press("Control+Enter")
    return cell


def sign(page, number):
    type_in(page, "student_name =", f'student_name = "Sample One"\nstudent_number = "{number}"')


def save(page):
    """The tab takes a moment to look dirty, so one look at it could come too early."""
    page.keyboard.press("Control+s")
    page.wait_for_timeout(400)
    page.locator(".lm-TabBar-tab.jp-mod-dirty").wait_for(state="detached")


def choose(page, menu, item):
    page.get_by_role("menuitem", name=menu, exact=True).click()
    page.get_by_role("menuitem", name=item, exact=True).click()


def button(page, name):
    return current_panel(page).locator(f"[data-command='mytorch-course:{name}']")


def downloaded(page, control, folder):
    """Clicks, and saves the download under the name that the browser gives it."""
    with page.expect_download() as download:
        control.click()
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def pick(page, click, *paths):
    with page.expect_file_chooser() as chooser:
        click()
    chooser.value.set_files(paths)


def dialog(page):
    return page.locator(".mytorch-dialog")


def text_of(path):
    return "\n".join("".join(cell["source"]) for cell in json.loads(path.read_bytes())["cells"])
