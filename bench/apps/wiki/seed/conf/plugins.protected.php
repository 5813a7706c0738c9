<?php
// These two reach the network.
$plugins['extension'] = 0;
$plugins['popularity'] = 0;
// Unused, and the settings form would save values for them that nobody changed.
$plugins['authad'] = 0;
$plugins['authldap'] = 0;
$plugins['authpdo'] = 0;
$plugins['testing'] = 0;
