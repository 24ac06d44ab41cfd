"""Multipart forms, parsed by `multipart`, which is up to twice as quick on files as Werkzeug."""

from io import BytesIO
from typing import IO, Any

from flask import Request, abort
from multipart import MultipartError, MultipartParser
from werkzeug.datastructures import FileStorage, MultiDict
from werkzeug.formparser import FormDataParser

from webapp.settings import MB


class FormParser(FormDataParser):
    def parse(
        self,
        stream: IO[bytes],
        mimetype: str,
        content_length: int | None,
        options: dict[str, str] | None = None,
    ) -> tuple[IO[bytes], MultiDict[str, str], MultiDict[str, FileStorage]]:
        if mimetype != "multipart/form-data":
            return super().parse(stream, mimetype, content_length, options)
        # Files are read whole anyway, and the stream ends at the limit on uploads.
        in_memory: dict[str, Any] = dict.fromkeys(("spool_limit", "memory_limit"), float("inf"))
        boundary = (options or {}).get("boundary", "")
        form, files = MultiDict[str, str](), MultiDict[str, FileStorage]()
        try:
            for part in MultipartParser(stream, boundary, buffer_size=MB // 4, **in_memory):
                content = part.file.getvalue()
                if part.filename is None:
                    form.add(part.name, content.decode(errors="replace"))
                else:
                    files.add(part.name, FileStorage(BytesIO(content), part.filename))
        except MultipartError:
            abort(400)
        return stream, form, files


class FormRequest(Request):
    form_data_parser_class = FormParser
