"""Debian's MediaWiki and searx on loopback, set up so that neither calls out."""

import os
import secrets
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path
from xml.sax.saxutils import escape

import yaml

from tests.taxonomy.web.servers import admitted

MEDIAWIKI = Path("/usr/share/mediawiki")
SEARX_SETTINGS = Path("/usr/share/doc/searx/examples/settings.yml")
FENCE = Path(__file__).with_name("fence")
# The fence cannot reach into PHP, so PHP loses its ways to connect.
PHP = [
    "php",
    "-dallow_url_fopen=0",
    "-ddisable_functions=curl_exec,curl_multi_exec,fsockopen,pfsockopen,stream_socket_client,"
    "socket_connect,socket_sendto,gethostbyname,gethostbynamel,gethostbyaddr,dns_get_record",
]


def has_mediawiki():
    if not (MEDIAWIKI.is_dir() and shutil.which("php")):
        return False
    return "pdo_sqlite" in subprocess.run(["php", "-m"], capture_output=True, text=True).stdout


def _free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def _serving(command, port, folder, environment):
    log = folder / "server.log"
    with admitted("127.0.0.1", port) as address, log.open("w") as stream:
        server = subprocess.Popen(
            command, env=os.environ | environment, cwd=folder, stdout=stream, stderr=stream
        )
        try:
            deadline = time.monotonic() + 60
            # Both name their address once they hold it.
            while f"http://{address}" not in log.read_text():
                assert server.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.05)
            yield f"http://{address}"
        finally:
            server.terminate()
            server.wait()


def _maintain(script, *arguments, environment):
    command = [*PHP, MEDIAWIKI / "maintenance" / script, *arguments]
    done = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@contextmanager
def mediawiki(folder, texts):
    """A wiki of the texts. While `folder` holds a file `no-extracts`, TextExtracts is off."""
    port, settings = _free_port(), folder / "LocalSettings.php"
    environment = {"MW_CONFIG_FILE": str(settings)}
    _maintain(
        "install.php",
        *("--dbtype=sqlite", f"--dbpath={folder}", f"--confpath={folder}", "--skins=Vector"),
        *(f"--server=http://127.0.0.1:{port}", "--scriptpath=", f"--pass={secrets.token_hex()}"),
        *("Test", "Admin"),
        environment=environment,
    )
    with settings.open("a") as stream:
        stream.write(
            "$wgPingback = $wgUseInstantCommons = $wgEnableEmail = false;\n"
            f"$wgJobRunRate = 0;\n$wgCacheDirectory = '{folder}/cache';\n"
            f"if (!file_exists('{folder}/no-extracts')) wfLoadExtension('TextExtracts');\n"
        )
    pages = "".join(
        f"<page><title>Article {number}</title><ns>0</ns><revision>"
        "<timestamp>2020-01-01T00:00:00Z</timestamp><model>wikitext</model>"
        f"<format>text/x-wiki</format><text>{escape(text)}</text></revision></page>"
        for number, text in enumerate(texts, 1)
    )
    dump = folder / "dump.xml"
    dump.write_text(f'<mediawiki version="0.11">{pages}</mediawiki>', "utf-8")
    _maintain("importDump.php", dump, environment=environment)
    command = [*PHP, "-S", f"127.0.0.1:{port}", "-t", MEDIAWIKI]
    with _serving(command, port, folder, environment) as url:
        yield url


@contextmanager
def searx(folder, index_path, site_url):
    """A searx whose only engine is an index from `build_index`, with its pages on the site."""
    port = _free_port()
    engine = {
        "name": "local",
        "engine": "sqlite",
        "shortcut": "l",
        "categories": "general",
        "timeout": 20,
        "database": str(index_path),
        "query_str": f"SELECT 'Page ' || rowid AS title, '{site_url}/page/' || rowid AS url, "
        "body AS content FROM pages WHERE pages MATCH :query ORDER BY rank",
    }
    settings = yaml.safe_load(SEARX_SETTINGS.read_bytes())
    settings["engines"] = [engine]  # the default ones call the Internet, some when they are loaded
    settings["server"].update(bind_address="127.0.0.1", port=port, secret_key=secrets.token_hex())
    (folder / "settings.yml").write_text(yaml.safe_dump(settings))
    environment = {"SEARX_SETTINGS_PATH": str(folder / "settings.yml"), "PYTHONPATH": str(FENCE)}
    command = ["/usr/bin/python3", "-u", "-c", "from searx.webapp import run; run()"]
    with _serving(command, port, folder, environment) as url:
        yield url
