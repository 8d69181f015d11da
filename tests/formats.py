"""Files in the forms that students hand in and that the grader writes."""

import csv
import io
import json
import zipfile


def notebook_of(*cells):
    return json.dumps({"cells": [{"cell_type": "code", "source": cell} for cell in cells]})


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def csv_rows(content):
    """Each row as a dict, from bytes."""
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))
