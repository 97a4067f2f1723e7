"""The lab command, the explorer and the pictures, in real JupyterLab in a real browser."""

import nbformat
import pytest

import mytorch as torch
from mytorch import viz
from tests.handins import COMMAND
from tests.servers import jupyter


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    with jupyter([*COMMAND, "lab", "내 수업", "--lang", "ko"], folder) as (address, token):
        yield (
            folder / "내 수업" / "ko",
            lambda path: f"{address}/{path}{'&' if '?' in path else '?'}token={token}",
        )


def open_notebook(page, lab, name, cell):
    folder, address = lab
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(
        nbformat.v4.new_notebook(cells=[cell], metadata=kernel), folder / f"{name}.ipynb"
    )
    page.set_default_timeout(90_000)
    page.goto(address(f"lab/workspaces/{name}/tree/ko/{name}.ipynb"))


def test_lab_opens_on_an_index_that_leads_to_the_lessons(page, lab):
    page.set_default_timeout(90_000)
    page.goto(lab[1](""))
    page.get_by_role("link", name="리스트와 마스크로 인덱싱하기").click()
    page.get_by_role("heading", name="1. 리스트를 인덱스로 쓰기").wait_for(state="attached")
    assert "06-indexing" in page.url or page.get_by_role("tab", name="06-indexing.ipynb").count()
    assert "/ko/" in page.url and page.get_by_role("menuitem", name="커널").count()
    assert not page.locator(".jp-toast-message").count()
    page.get_by_role("tab", name="index.ipynb").click()
    page.get_by_role("link", name="English").click()
    page.get_by_role("link", name="Indexing with lists").click()
    page.wait_for_url("**/en/06-indexing/*")


def test_a_saved_explorer_shows_its_picture_in_an_untrusted_notebook(page, lab):
    data, _ = viz.explore(torch.arange(6))._repr_mimebundle_()
    outputs = [
        nbformat.v4.new_output("display_data", each)
        for each in (data, {"text/html": data["text/html"]})
    ]
    open_notebook(page, lab, "untrusted", nbformat.v4.new_code_cell("pass", outputs=outputs))
    pictures = page.locator(".jp-OutputArea img[alt*='6 slots']")
    pictures.nth(1).wait_for()
    assert pictures.evaluate_all("all => all.map(img => img.naturalWidth > 100)") == [True, True]


def test_the_explorer(page, lab):
    from playwright.sync_api import expect

    expect.set_options(timeout=30_000)
    page.set_viewport_size({"width": 1366, "height": 768})
    run_in_lab(page, lab, "explorer", "x = torch.arange(10, 22).view(3, 4)\ntorch.viz.explore(x)")
    line, lit, problem = (page.locator(f".mytorch-{name}") for name in ("code", "lit", "problem"))
    page.locator("[data-element='1,2']").hover()
    assert lit.evaluate_all("all => all.map(cell => cell.dataset.slot)") == ["0:6", "0:6"]
    expect(page.locator(".mytorch-readout")).to_have_text("y[1, 2] → 0 + 1×4 + 2×1 = slot 6")
    expect(page.locator(".mytorch-readout")).to_be_in_viewport()
    expect(page.locator(".mytorch-still")).to_be_hidden()
    page.get_by_label("shape[0]").press("ArrowLeft")
    expect(line).to_have_text("y = x.as_strided((2, 4), (4, 1), 0)")
    page.get_by_role("button", name="Reset").click()

    page.get_by_role("button", name=".transpose(0, 1)").click()
    expect(line).to_have_text("y = x.transpose(0, 1)")
    page.get_by_role("button", name=".view(-1)").click()
    expect(problem).to_contain_text("has no view")
    page.get_by_role("button", name="Undo").click()
    expect(line).to_have_text("y = x")

    page.get_by_label("stride[0]").fill("0")
    expect(line).to_have_text("y = x.as_strided((3, 4), (0, 1), 0)")
    page.locator("[data-slot='0:1']:not([data-element])").focus()
    expect(lit).to_have_count(4)  # the slot, and the three elements that live in it
    page.get_by_label("offset", exact=False).and_(page.locator("input")).fill("10")
    expect(problem).to_contain_text("would be in slot 10 + 0×0 + 3×1 = 13")

    with page.expect_response(
        lambda reply: reply.request.method == "PUT" and "/contents/" in reply.url
    ):
        page.keyboard.press("Control+s")
    for kernel in page.request.get(lab[1]("api/kernels")).json():
        assert page.request.post(lab[1](f"api/kernels/{kernel['id']}/restart")).ok
    page.get_by_role("button", name="[1:]", exact=True).click()
    expect(page.locator(".mytorch-asleep")).to_contain_text("Run this cell again")
    page.reload()
    expect(page.locator(".mytorch-still img")).to_be_visible()
    # JupyterLab has given up on the widget's model, and its complaint is hidden.
    complaint = page.locator(".jp-OutputArea").get_by_text("model not found")
    complaint.wait_for(state="attached")
    expect(complaint).to_be_hidden()
    assert "Run this cell again" in page.inner_text(".jp-OutputArea")


def run_in_lab(page, lab, name, code):
    open_notebook(page, lab, name, nbformat.v4.new_code_cell(f"import mytorch as torch\n{code}"))
    page.get_by_text("(ipykernel) | 유휴").or_(page.get_by_text("(ipykernel) | 대기")).wait_for()
    page.locator(".jp-Cell .cm-content").click()
    page.keyboard.press("Control+Enter")


def test_pointing_and_tabbing_move_the_highlight_of_explain(page, lab):
    from playwright.sync_api import expect

    expect.set_options(timeout=30_000)
    code = "x = torch.arange(1, 7).view(2, 3)\ntorch.viz.explain(lambda x: x.sum(0), x)"
    run_in_lab(page, lab, "explain", code)
    picture = page.locator(".mytorch-picture")
    expect(picture).to_contain_text("out[0] = 1 + 4")
    picture.locator("[tabindex][data-element='2']").hover()
    expect(picture).to_contain_text("out[2] = 3 + 6")
    picture.locator("[tabindex][data-element='0']").focus()
    expect(picture).to_contain_text("out[0] = 1 + 4")
    for shown in ("out[1] = 2 + 5", "out[2] = 3 + 6"):
        page.keyboard.press("Tab")
        expect(picture).to_contain_text(shown)


def test_an_error_stops_at_the_students_line_and_has_its_picture(page, lab):
    code = "def f(x):\n    return x + torch.ones(2)\ntorch.set_language('ko')\nf(torch.ones(2, 3))"
    run_in_lab(page, lab, "error", code)
    page.get_by_text("(PyTorch: The size of tensor a").wait_for()
    shown = page.inner_text(".jp-OutputArea")
    assert "return x + torch.ones(2)" in shown and "_operation.py" not in shown
    assert len(shown.splitlines()) < 22
    assert page.locator(".jp-OutputArea img[alt*='브로드캐스팅']").count() == 1


def test_a_slow_kernel_loses_no_step_of_a_slider(page, lab):
    code = "import time\nw = torch.viz.explore(torch.arange(9))\nact = w._act\n"
    run_in_lab(page, lab, "slider", code + "w._act = lambda a: (time.sleep(0.2), act(a))\nw")
    for _ in range(6):
        page.get_by_label("shape[0]").press("ArrowLeft")
        page.wait_for_timeout(120)
    page.get_by_text("y = x.as_strided((3,), (1,), 0)").wait_for(timeout=20_000)


def test_a_widget_whose_script_is_slow_to_load_still_wakes(page, lab):
    code = "from mytorch.viz.pointer import Pointer\n"
    code += "class Slow(Pointer):\n"
    code += "    _esm = 'await new Promise(go => setTimeout(go, 3000));' + script('pointer.js')\n"
    code += "Slow(torch.viz.explain(lambda x: x + 1, torch.arange(3)))"
    run_in_lab(page, lab, "slow", f"from mytorch.viz.widget import script\n{code}")
    page.locator(".mytorch-picture [tabindex][data-element='2']").hover(timeout=30_000)
    page.locator(".mytorch-picture").get_by_text("out[2] = 2 + 1").wait_for()
