// Package windows tests what is particular to Windows, against the mentionls.exe on the PATH. The script run does so under Wine.
package windows
