<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="tiles" tilewidth="16" tileheight="16" tilecount="2" columns="2">
 <tile id="0"><properties><property name="soft" type="bool" value="true"/></properties></tile>
 <tile id="1"><properties><property name="collides" type="bool" value="true"/></properties></tile>
</tileset>
