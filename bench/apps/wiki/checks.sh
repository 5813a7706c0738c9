# The words that a task's check is written in. Checks run in the live folder.

# Every difference from the seed, such as "+page:new -page:old user:jdoe.mail".
changes() { php "$here/changes.php"; }

# only CHANGES: these changed, and nothing else.
only() { found=$(changes) && [ "$found" = "$*" ]; }

# page ID [FOLDER]: the page's source on one line, so that spacing does not count.
page() { tr -s '[:space:]' ' ' <"${2:-.}/data/pages/$(echo "$1" | tr : /).txt" | sed 's/^ //; s/ $//'; }

seeded_page() { page "$1" ../seed; }

# last_summary ID: the summary of the page's latest edit.
last_summary() { tail -n 1 "data/meta/$(echo "$1" | tr : /).changes" | cut -f 6; }

# account LOGIN: "name:mail:groups".
account() { grep "^$1:" conf/users.auth.php | cut -d : -f 3-; }

password_is() {
	php -r 'exit((int) !password_verify($argv[1], $argv[2]));' \
		"$2" "$(grep "^$1:" conf/users.auth.php | cut -d : -f 2)"
}

setting() { php -r 'include "conf/local.php"; echo $conf[$argv[1]];' "$1"; }
