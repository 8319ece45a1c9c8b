runtime! ftplugin/mu.vim
