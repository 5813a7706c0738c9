<?php
$conf['title'] = 'Harbour Street Wiki';
$conf['license'] = '';
$conf['useacl'] = 1;
$conf['superuser'] = '@admin';
$conf['subscribers'] = 1;
$conf['autopasswd'] = 0;
