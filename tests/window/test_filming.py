import imageio_ffmpeg
from PySide6.QtWidgets import QDialogButtonBox, QFileDialog, QLineEdit

from sightwalk.core.maze import ExperimentSettings


def test_export_movie_films_the_run_at_the_chosen_size(user, tmp_path):
    assert not user.shell.commands["Export Movie"].isEnabled()
    user.shell.start("LR")
    user.wait()
    user.workspace.document.edit("Shorten", user.state.having(ExperimentSettings(2, 1)))
    user.wait()
    user.press("Export Movie")
    user.find("movie size").setCurrentIndex(1)
    user.find("movie speed").setCurrentText("32× walking pace")
    user.find("movie size").window().accept()
    dialog = next(each for each in user.shell.findChildren(QFileDialog) if each.isVisible())
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(tmp_path / "run"))
    user.click(dialog.findChild(QDialogButtonBox).buttons()[0])
    user.wait()
    facts, *frames = imageio_ffmpeg.read_frames(str(tmp_path / "run.mp4"))
    assert facts["size"] == (800, 450) and 25 < len(frames) < 100
