<?php
// Prints the name of everything that differs between the seed and the live wiki.

function files(string $folder): array
{
    $files = [];
    $tree = new RecursiveDirectoryIterator($folder, FilesystemIterator::SKIP_DOTS);
    foreach (new RecursiveIteratorIterator($tree) as $path => $_) {
        $files[strtr(substr($path, strlen($folder) + 1), '/', ':')] = file_get_contents($path);
    }
    return $files;
}

function records(string $path): array
{
    return preg_grep('/^[^#]/', file($path, FILE_IGNORE_NEW_LINES));
}

function settings(string $folder): array
{
    $conf = [];
    include "$folder/dokuwiki.php";
    include "$folder/local.php";
    // The settings form writes numbers and text interchangeably.
    array_walk_recursive($conf, fn(&$value) => $value = (string) $value);
    return $conf;
}

function state(string $site): array
{
    $state = [];
    foreach (files("$site/data/pages") as $name => $text) {
        $state['page:' . basename($name, '.txt')] = $text;
    }
    foreach (files("$site/data/media") as $name => $bytes) {
        $state["media:$name"] = $bytes;
    }
    foreach (files("$site/data/meta") as $name => $text) {
        if (str_ends_with($name, '.mlist')) {
            $state['subscription:' . basename($name, '.mlist')] = $text;
        }
    }
    foreach (records("$site/conf/users.auth.php") as $line) {
        [$login, $password, $name, $mail, $groups] = explode(':', $line);
        $state["user:$login"] = compact('password', 'name', 'mail', 'groups');
    }
    foreach (records("$site/conf/acl.auth.php") as $line) {
        [$scope, $who, $level] = preg_split('/\s+/', $line);
        $state["acl:$scope:$who"] = $level;
    }
    foreach (settings("$site/conf") as $name => $value) {
        $state["setting:$name"] = $value;
    }
    return $state;
}

function differences(array $before, array $after): Generator
{
    $names = array_keys($before + $after);
    sort($names);
    foreach ($names as $name) {
        if (!isset($before[$name])) {
            yield "+$name";
        } elseif (!isset($after[$name])) {
            yield "-$name";
        } elseif (is_array($before[$name])) {
            foreach (differences($before[$name], $after[$name]) as $field) {
                yield "$name.$field";
            }
        } elseif ($before[$name] !== $after[$name]) {
            yield $name;
        }
    }
}

$dir = getenv('WIKI_DIR');
echo implode(' ', [...differences(state("$dir/seed"), state("$dir/live"))]);
