#!/bin/sh
# Unpacks Debian 12's DokuWiki and PHP into DIR/root, and writes DIR/bin/php.
# Nothing is installed on the system, so this does not need root.
set -eu
dir=$1
root=$dir/root
wiki=$root/usr/share/dokuwiki

# Only DokuWiki has an exact version: Debian withdraws PHP builds as it patches them.
packages="dokuwiki=0.0.20220731.a-2 php8.2-cli php8.2-common php8.2-xml
	libjs-jquery libjs-jquery-cookie libjs-jquery-ui
	libphp-simplepie php-geshi php-phpseclib php-random-compat
	libargon2-1 libsodium23"

rm -rf "$root" "$dir/debs"
mkdir -p "$dir/debs" "$dir/bin"
cd "$dir/debs"
# shellcheck disable=SC2086
apt-get download -qq $packages || {
	echo "The wiki needs Debian 12's package lists: run apt-get update." >&2
	exit 1
}
for deb in *.deb; do dpkg-deb --extract "$deb" "$root"; done
cd "$dir"
rm -r debs

# Debian spreads the wiki over the system by absolute links and paths.
for part in plugins tpl; do
	rm "$wiki/lib/$part"
	mv "$root/var/lib/dokuwiki/lib/$part" "$wiki/lib"
done
grep -rlZE --include='*.php' "'/usr/share/(php|javascript)" "$wiki" |
	xargs -0 sed -i -E "s#'/usr/share/(php|javascript)#WIKI_ROOT . &#"

cat >"$dir/bin/php" <<'SCRIPT'
#!/bin/sh
root=$WIKI_DIR/root
export LD_LIBRARY_PATH="$(echo "$root"/usr/lib/*-linux-*)"
exec "$root/usr/bin/php8.2" -n -d extension_dir="\"$(echo "$root"/usr/lib/php/2*)\"" \
	-d extension=ctype -d extension=iconv -d extension=xml \
	-d include_path="\".:$root/usr/share/php\"" -d session.save_path="\"$WIKI_DIR/live/sessions\"" \
	-d display_errors=0 -d log_errors=1 -d date.timezone=UTC -d sendmail_path=/bin/true "$@"
SCRIPT
chmod +x "$dir/bin/php"
