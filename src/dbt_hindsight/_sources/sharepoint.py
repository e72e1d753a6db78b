"""SharePoint Online document libraries, through msgraphfs."""

import logging
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote, unquote, urlsplit

import httpx2
from authlib.integrations.base_client import OAuthError
from msgraphfs import MSGDriveFS  # type: ignore[import-untyped]

from dbt_hindsight._errors import ReadError
from dbt_hindsight._sources.retries import TransientError, build_retrying, raise_if_transient
from dbt_hindsight._sources.secrets import redact_urls

_SITE_SEARCH_URL = "https://graph.microsoft.com/v1.0/sites?"
_TIMEOUT_SECONDS = 60
_HTTP_LOGGERS = ["httpx2", "httpcore2.http11", "httpcore2.http2"]
_DRIVE_ID_FIX = "pass the library's id as storage_options={'drive_id': ...}"


def open_library(url: str, storage_options: Mapping[str, object]) -> tuple[_DocumentLibrary, str]:
    site, _, rest = url.removeprefix("sharepoint://").partition("/")
    library, _, path = rest.partition("/")
    if not site or not library:
        raise ReadError("Write the location as sharepoint://site/library/folder/*.xlsx.")
    for name in _HTTP_LOGGERS:
        logging.getLogger(name).addFilter(_redact_download_tokens)
    options = {"site_name": site, "drive_name": library, **storage_options}
    return _DocumentLibrary(skip_instance_cache=True, **options), "/" + path.rstrip("/")


def _redact_download_tokens(record: logging.LogRecord) -> bool:
    """httpx2 logs every URL and redirect, and the query string of a SharePoint download is a credential."""
    if ".sharepoint." in (message := record.getMessage()):
        record.msg, record.args = redact_urls(message), ()
    return True


class _DocumentLibrary(MSGDriveFS):  # type: ignore[misc]
    """msgraphfs, overridden where it would read the wrong site, skip files or not retry."""

    def _init_client(self) -> None:
        """Without the hook, authlib reports a throttled sign-in as rejected credentials."""
        super()._init_client()
        self._client.register_compliance_hook("access_token_response", raise_if_transient)
        self._client.timeout = _TIMEOUT_SECONDS

    async def _get_site_id(self) -> str:
        """Graph's search is by keyword, so its first result for Sales may be Sales Archive."""
        sites = []
        url: str | None = f"{_SITE_SEARCH_URL}search={quote(self.site_name)}"
        while url:
            page = (await self._msgraph_get(url)).json()
            sites += page["value"]
            url = page.get("@odata.nextLink")
        name = self.site_name.casefold()
        matches = [site for site in sites if _get_url_name(site).casefold() == name] or [
            site for site in sites if site.get("displayName", "").casefold() == name
        ]
        if len(matches) != 1:
            found = ", ".join(site["webUrl"] for site in matches or sites) or "none"
            raise ReadError(
                f"{len(matches) or 'No'} sites are named {self.site_name!r} (the search found: {found}). "
                f"Use the last part of the site's address, or {_DRIVE_ID_FIX}."
            )
        return str(matches[0]["id"])

    def _get_path(self, drive_item_info: dict[str, Any]) -> str:
        """Graph percent-encodes the path of an item's parent, but not the item's name."""
        parent = drive_item_info.get("parentReference", {}).get("path")
        return f"{unquote(parent.partition('root:')[2])}/{drive_item_info['name']}" if parent else "/"

    def _path_to_url(self, path: str, item_id: str | None = None, action: str | None = None) -> str:
        return str(super()._path_to_url(quote(path), item_id, action))

    async def _call_msgraph(self, http_method: str, url: str, *args: Any, **kwargs: Any) -> httpx2.Response:
        """A failure is reported by its status alone, as its body may hold a token."""
        response: httpx2.Response = await build_retrying()(self._send_request, http_method, url, *args, **kwargs)
        if response.is_success:
            return response
        if response.status_code == 404:
            raise FileNotFoundError("SharePoint has no such file or folder.")
        problem = f"SharePoint answered {response.status_code} {response.reason_phrase}"
        if response.status_code not in (401, 403):
            raise ReadError(f"{problem}. Check the location and storage_options.")
        if url.startswith(_SITE_SEARCH_URL):
            raise ReadError(
                f"{problem} to the site search, which needs the Sites.Read.All permission. "
                f"Under Sites.Selected, {_DRIVE_ID_FIX}."
            )
        raise ReadError(
            f"{problem}. Give the application the Sites.Read.All permission, or Sites.Selected with read access "
            "to this site."
        )

    async def _send_request(self, http_method: str, url: str, *args: Any, **kwargs: Any) -> httpx2.Response:
        try:
            if self.client.token is None:
                await self.client.fetch_token()
            return raise_if_transient(await self.client.request(http_method, url, *args, **kwargs))
        except httpx2.TransportError as error:
            raise TransientError(f"The connection to SharePoint failed ({redact_urls(repr(error))})") from None
        except OAuthError as error:
            raise ReadError(
                f"Microsoft refused the sign-in ({error.error}). Check MSGRAPHFS_TENANT_ID, "
                "MSGRAPHFS_CLIENT_ID and MSGRAPHFS_CLIENT_SECRET, and that the secret has not expired."
            ) from None


def _get_url_name(site: Mapping[str, str]) -> str:
    return unquote(urlsplit(site["webUrl"]).path.rstrip("/").rpartition("/")[2])
