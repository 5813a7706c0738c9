<?php
$conf['savedir'] = getenv('WIKI_DIR') . '/live/data';
$conf['cachedir'] = getenv('WIKI_DIR') . '/cache';
// Nothing may reach the network.
$conf['updatecheck'] = 0;
$conf['dnslookups'] = 0;
$conf['jquerycdn'] = 0;
