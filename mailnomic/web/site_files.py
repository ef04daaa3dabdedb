"""Serves the published site, whose files may be replaced at any moment."""

import hashlib
import mimetypes
import os
from pathlib import Path

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import Response
from starlette.staticfiles import NotModifiedResponse, StaticFiles
from starlette.types import Scope


class SiteFiles(StaticFiles):
    def file_response(
        self, full_path: str | os.PathLike[str], stat_result: os.stat_result, scope: Scope, status_code: int = 200
    ) -> Response:
        """The library takes the length from one look at the file and the content from another, so read it once."""
        try:
            content = Path(full_path).read_bytes()
        except FileNotFoundError:
            raise HTTPException(404) from None
        headers = {"cache-control": "no-cache", "etag": f'"{hashlib.sha256(content).hexdigest()[:32]}"'}
        response = Response(content, status_code, headers, mimetypes.guess_type(full_path)[0] or "text/plain")
        if Headers(scope=scope).get("if-none-match") == headers["etag"]:
            return NotModifiedResponse(response.headers)
        return response
