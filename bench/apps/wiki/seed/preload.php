<?php
// Replaces Debian's preload, which looks for the configuration in /etc.
define('WIKI_ROOT', getenv('WIKI_DIR') . '/root');
define('DOKU_CONF', getenv('WIKI_DIR') . '/live/conf/');
define('DOKU_MAIN_CONF', DOKU_CONF);
