<?php
// Fills the live folder with accounts, pages and their history.

const NOSESSION = true;
// The page cache reads these even on the command line.
$_SERVER += ['HTTP_HOST' => '127.0.0.1', 'SERVER_PORT' => '80'];
require getenv('WIKI_DIR') . '/root/usr/share/dokuwiki/inc/init.php';

$accounts = [
    ['admin', 'tide-table-9', 'Alex Morgan', 'admin,user'],
    ['bwright', 'spare-key-1', 'Beth Wright', 'user,accounts'],
    ['cdiaz', 'spare-key-2', 'Carlos Diaz', 'user'],
    ['fahmed', 'spare-key-3', 'Farah Ahmed', 'user,support'],
    ['lnovak', 'spare-key-4', 'Lena Novak', 'user'],
    ['temp1', 'spare-key-5', 'Summer Temp', 'user'],
    ['temp2', 'spare-key-6', 'Winter Temp', 'user'],
];
$lines = '';
foreach ($accounts as [$login, $password, $name, $groups]) {
    $hash = password_hash($password, PASSWORD_BCRYPT, ['cost' => 4]);
    $lines .= "$login:$hash:$name:$login@example.org:$groups\n";
}
file_put_contents(DOKU_CONF . 'users.auth.php', $lines);

// Each edit in pages.txt opens with a line "@@ page | author | summary".
$edits = explode("\n@@ ", "\n" . file_get_contents(__DIR__ . '/pages.txt'));
$time = strtotime('2025-03-03 09:30');
foreach (array_slice($edits, 1) as $edit) {
    [$header, $text] = explode("\n", $edit, 2);
    [$id, $author, $summary] = explode(' | ', $header);
    $type = file_exists(wikiFN($id)) ? DOKU_CHANGE_TYPE_EDIT : DOKU_CHANGE_TYPE_CREATE;
    $time += 25 * 3600;
    io_saveFile(wikiFN($id), $text);
    touch(wikiFN($id), $time);
    clearstatcache();
    io_saveFile(wikiFN($id, $time), $text);
    $INPUT->server->set('REMOTE_USER', $author);
    addLogEntry($time, $id, $type, $summary);
    idx_addPage($id, false, true);
}
