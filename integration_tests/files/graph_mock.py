"""A loopback stand-in for the parts of Microsoft Graph v1.0 that reading a document library uses.

It follows Microsoft's reference: client-credentials sign-in, site search by keyword, listings of 200 items with
`@odata.nextLink`, percent-encoded parent paths, downloads by redirect to a pre-authenticated URL, and throttling
with `Retry-After`. Clients keep their real URLs, and the `Host` header says which service they meant.
"""

import base64
import json
import re
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, quote, unquote, urlsplit

TENANT_ID = "0f0f0f0f-0000-4000-8000-000000000001"
CLIENT_ID = "0f0f0f0f-0000-4000-8000-000000000002"
CLIENT_SECRET = "mock-client-secret"
ACCESS_TOKEN = "mock-access-token"
DOWNLOAD_TOKEN = "mock-download-token"
PAGE_SIZE = 200
SITES = ["SalesArchive", "Sales"]


class Graph(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        #: The content of the Sales site's Documents library, by path.
        self.files = {}
        #: Statuses to answer with, one per request, before serving a URL that contains the key. None disconnects.
        self.failures = {}
        self.retry_after = "0"
        self.requests = []


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        form = parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())
        if self._send_failure():
            return None
        credentials = base64.b64decode(self.headers["Authorization"].removeprefix("Basic ")).decode()
        expected = {"grant_type": ["client_credentials"], "scope": ["https://graph.microsoft.com/.default"]}
        if (self.path, form, credentials) == (
            f"/{TENANT_ID}/oauth2/v2.0/token",
            expected,
            f"{CLIENT_ID}:{CLIENT_SECRET}",
        ):
            return self._send(200, {"token_type": "Bearer", "expires_in": 3599, "access_token": ACCESS_TOKEN})
        return self._send(401, {"error": "invalid_client", "error_description": f"Refused {credentials}"})

    def do_GET(self):
        self.server.requests.append(self.path)
        url = urlsplit(self.path)
        query = {name: values[0] for name, values in parse_qs(url.query).items()}
        if self._send_failure():
            return None
        if self.headers["Host"] == "example.sharepoint.com":
            allowed = query["tempauth"] == DOWNLOAD_TOKEN and "Authorization" not in self.headers
            return self._send(200, self.server.files[query["file"]]) if allowed else self._send_error(401)
        if self.headers["Authorization"] != f"Bearer {ACCESS_TOKEN}":
            return self._send_error(401)
        if url.path == "/v1.0/sites":
            found = [name for name in SITES if query["search"].lower() in name.lower()]
            sites = [
                {"id": name, "displayName": name, "webUrl": f"https://example.sharepoint.com/sites/{name}"}
                for name in found
            ]
            return self._send(200, {"value": sites})
        if site := re.fullmatch(r"/v1\.0/sites/(\w+)/drives", url.path):
            return self._send(200, {"value": [{"id": site[1], "name": "Documents", "driveType": "documentLibrary"}]})
        if item := re.fullmatch(r"/v1\.0/drives/Sales/root(?::/(.*):)?(?:/(children|content))?", url.path):
            return self._serve_item(unquote(item[1] or ""), item[2], int(query.get("$skiptoken", 0)))
        return self._send_error(404)

    def _send_failure(self):
        for text, statuses in self.server.failures.items():
            if text in self.path and statuses:
                if status := statuses.pop(0):
                    self._send_error(status, {"Retry-After": self.server.retry_after})
                return True
        return False

    def _serve_item(self, path, action, skip):
        if path not in self.server.files and not self._list_children(path):
            return self._send_error(404)
        if action is None:
            return self._send(200, self._describe_item(path))
        if action == "content":
            link = (
                f"https://example.sharepoint.com/_layouts/15/download.aspx?file={quote(path)}&tempauth={DOWNLOAD_TOKEN}"
            )
            return self._send(302, b"", {"Location": link})
        children = self._list_children(path)
        page = {"value": [self._describe_item(child) for child in children[skip : skip + PAGE_SIZE]]}
        if skip + PAGE_SIZE < len(children):
            address = f"https://graph.microsoft.com{urlsplit(self.path).path}"
            page["@odata.nextLink"] = f"{address}?$skiptoken={skip + PAGE_SIZE}"
        return self._send(200, page)

    def _list_children(self, folder):
        prefix = f"{folder}/" if folder else ""
        below = (path.removeprefix(prefix) for path in self.server.files if path.startswith(prefix))
        return sorted({prefix + path.split("/")[0] for path in below})

    def _describe_item(self, path):
        folder, _, name = path.rpartition("/")
        item = {"id": path.encode().hex() or "root", "name": name or "root", "parentReference": {"driveId": "Sales"}}
        if path:
            item["parentReference"]["path"] = "/drives/Sales/root:" + quote(f"/{folder}".rstrip("/"))
        if path in self.server.files:
            return {**item, "size": len(self.server.files[path]), "file": {"mimeType": "application/octet-stream"}}
        return {**item, "size": 0, "folder": {"childCount": len(self._list_children(path))}}

    def _send_error(self, status, headers=None):
        self._send(status, {"error": {"code": str(status), "message": f"Cannot serve {self.path}"}}, headers)

    def _send(self, status, body, headers=None):
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content-Length": str(len(content)), **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)
