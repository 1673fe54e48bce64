"""Write an exam as papers with their keys, as Canvas's QTI 1.2 zip, and as Moodle XML."""

import base64
from string import ascii_uppercase as LETTERS

from course.files import fingerprint, zip_bytes
from course.pages import page
from course.teaching.exams.dealing import Asked
from helpers.language import current_language, tr


def exam_files(exam: list[Asked], title: str | None) -> dict[str, bytes]:
    """Return each file's name and content."""
    title = title or _title(sorted({asked.lesson for asked in exam} - {""}))
    groups = [asked.online for asked in exam]
    # A platform merges imports that share a name, so each exam has its own.
    code = fingerprint("".join(each.stem() for group in groups for each in group).encode())

    def written(template: str, **values: object) -> bytes:
        shared = {"title": title, "letters": LETTERS, "language": current_language()}
        return page(f"exams/{template}", **shared, code=code[:6], **values).encode()

    files = {}
    papers = zip(*(asked.on_paper for asked in exam), strict=True)
    for version, variants in zip(LETTERS, papers, strict=False):
        for kind in ("paper", "key"):
            files[f"{kind}_{version}.html"] = written(
                "paper.html", variants=variants, is_key=kind == "key", letter=version
            )
    pictures = {each.picture: f"{fingerprint(each.picture)}.png" for g in groups for each in g}
    pictures.pop(b"", None)
    ident = str(int(code, 16))  # Canvas reads meanings into the words of an ident
    package = {"groups": groups, "pictures": pictures, "ident": ident}
    files["canvas.zip"] = zip_bytes(
        {
            "imsmanifest.xml": written("canvas_manifest.xml", **package),
            f"quiz{ident}/quiz{ident}.xml": written("canvas_questions.xml", **package),
            f"quiz{ident}/assessment_meta.xml": written("canvas_settings.xml", **package),
            **{f"images/{name}": picture for picture, name in pictures.items()},
        }
    )
    files["moodle.xml"] = written("moodle.xml", **package, base64=base64.b64encode)
    return files


def _title(lessons: list[str]) -> str:
    if len(lessons) > 2 and int(lessons[-1]) - int(lessons[0]) == len(lessons) - 1:
        lessons = [f"{lessons[0]}–{lessons[-1]}"]
    return tr("Quiz {lessons}", lessons=", ".join(lessons)) if lessons else tr("Quiz")
